#include "migrate/values/expansion_defaults.h"

#include <algorithm>

#include "base/json_text.h"
#include "project/configs/command_line.h"
#include "syntax/shell/shell_defaults.h"

namespace trainargs {

const Config& with_expansion_defaults(const Config& config, const Sources& sources,
                                      const MigrateOptions& options, Migration& result) {
  if (!config.command || !holds_unknown(config.root)) return config;
  CommandLine command = *config.command;
  for (Flag& flag : command.flags) {
    for (Word& word : flag.words) word = with_defaults(word, sources[word.span.source].text);
  }
  Diagnostics reported_before;
  const Config filled = read_command_line(std::move(command), sources, reported_before);
  auto completed = std::make_shared<Config>(config);
  completed->command = filled.command;
  for (Entry& entry : *completed->root.mapping()) {
    const Unknown* unknown = entry.value.unknown();
    const Value* value = filled.root.find(entry.key);
    if (!unknown || unknown->kind != Unknown::Kind::expansion || !value || holds_unknown(*value) ||
        find_entry(options.set, entry.key) || std::ranges::count(options.drop, entry.key) > 0) {
      continue;
    }
    result.findings
        .warning(Rule::unknown_value, entry.key, entry.value.span(),
                 concat("`", entry.key, "` is taken to be ", brief(*value), ", the default of ",
                        unknown->label))
        .with_help(concat("if the job was given another, use `--set ", entry.key, "=VALUE`"));
    entry.value = *value;
  }
  result.completed_input = completed;
  return *completed;
}

}  // namespace trainargs
