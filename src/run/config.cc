#include "run/config.h"

#include <algorithm>
#include <numeric>

#include "run/block_limit.h"
#include "run/command_line.h"
#include "run/detect.h"
#include "run/dialect.h"
#include "value/secrets.h"
#include "value/text.h"

namespace trainargs {
namespace {

Input within_limits(Input input) {
  for (const Config& config : input.configs) {
    if (config.dialect == Dialect::foreign) continue;
    if (!blocks_fit_limit(config.root, config.dialect == Dialect::fsdp, input.findings))
      input.readable = false;
  }
  if (!input.readable) input.configs.clear();
  return input;
}

}  // namespace

Input read_input(std::string_view path, std::string_view bytes) {
  Input input;
  std::optional<Document> document = read_document(path, bytes, input.sources, input.findings);
  input.readable = document.has_value();
  if (!document) return input;
  if (input.sources[0].syntax == Syntax::shell) {
    for (CommandLine& command : document->commands) {
      if (!passes_trainer_arguments(command)) continue;
      input.configs.push_back(read_command_line(std::move(command), input.sources, input.findings));
    }
    return within_limits(std::move(input));
  }
  Config config{.syntax = input.sources[0].syntax,
                .root = std::move(document->root),
                .class_name = std::move(document->class_name),
                .imports = std::move(document->imports)};
  config.is_snapshot = config.root.mapping() && is_snapshot(config);
  config.dialect = dialect_of(config, path);
  input.configs.push_back(std::move(config));
  return within_limits(std::move(input));
}

Input read_command_words(const std::vector<std::string>& words) {
  Input input;
  Source source{"<command line>", Syntax::shell};
  Command command;
  for (const std::string& text : words) {
    const std::string_view quote = text.empty() || contains(text, " ") ? "'" : "";
    const std::size_t begin = source.text.size();
    Word word{text, std::vector<std::uint32_t>(text.size())};
    std::iota(word.offsets.begin(), word.offsets.end(), begin + quote.size());
    source.text += concat(quote, text, quote);
    word.span = span_of(begin, source.text.size(), 0, Form::plain);
    source.text += ' ';
    command.push_back(std::move(word));
  }
  Value no_tree;
  record_secrets(no_tree, source, 0, input.findings);
  input.sources.push_back(std::move(source));
  // A whole command may be pasted, launcher and all.
  std::optional<CommandLine> line;
  if (!command.empty() && !command[0].text.starts_with('-')) line = launched_script(command);
  input.configs.push_back(read_command_line(line ? std::move(*line) : group_flags(command),
                                            input.sources, input.findings));
  return within_limits(std::move(input));
}

}  // namespace trainargs
