#include "fix/surroundings.h"

#include <set>

#include "syntax/markdown/markdown.h"
#include "syntax/python/magics.h"
#include "syntax/shell/launch.h"
#include "syntax/shell/shell.h"

namespace trainargs {

namespace {

ShellScript script_in(const Source& source) {
  if (source.syntax == Syntax::shell) return read_shell_script(source.text, 0);
  ShellScript script;
  if (source.syntax == Syntax::markdown) script.commands = commands_in_page(source.text, 0);
  for (const auto& [span, syntax] : source.embedded) {
    if (syntax != Syntax::shell || !source.notebook) continue;
    for (Command& command : python::commands_of(source.text, span))
      script.commands.push_back(std::move(command));
  }
  return script;
}

}  // namespace

std::vector<std::string> surroundings(const Input& input) {
  const ShellScript script = script_in(input.sources[0]);
  std::set<std::uint32_t> configs;
  for (const Config& config : input.configs) {
    if (config.command) configs.insert(config.command->span.begin);
  }
  std::vector<std::string> words;
  for (const Command& command : script.commands) {
    const std::optional<CommandLine> line = launched_script(command);
    const bool is_config = line && configs.contains(line->span.begin);
    for (std::size_t i = 0; i < command.size(); ++i) {
      if (!is_config || i < line->flags_begin || i >= line->flags_end)
        words.push_back(command[i].text);
    }
    words.emplace_back("\n");
  }
  for (const Word& word : script.other_words) words.push_back(word.text);
  return words;
}

}  // namespace trainargs
