#include "project/configs/config.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "project/configs/block_limit.h"
#include "project/configs/command_line.h"
#include "project/configs/detect.h"
#include "project/configs/dialect.h"
#include "project/configs/nested.h"
#include "project/configs/python_input.h"
#include "project/configs/tracker_log.h"
#include "secrets/secrets.h"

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

/// A file with a name that promises nothing is tried as YAML or as a script. If that gives nothing
/// of ours, its kind is the fault, not its syntax.
bool is_of_another_kind(const Input& input) {
  const Source& source = input.sources[0];
  if (syntax_by_name(source.path) || source.path == kStandardInput) return false;
  if (source.syntax == Syntax::shell) return !contains(split(source.text, "\n")[0], "sh");
  if (source.syntax != Syntax::yaml) return false;
  if (input.readable) return input.configs[0].dialect == Dialect::foreign;
  return input.findings.all().back().rule == Rule::syntax_error && !looks_like_ours(source.text);
}

void refuse_kind(Input& input) {
  const std::string_view name = last_part(input.sources[0].path, '/');
  const std::string_view extension = last_part(name, '.');
  input.configs.clear();
  input.findings = {};
  input.readable = false;
  input.findings
      .error(Rule::unknown_format, {}, {},
             extension == name ? "trainargs does not read this kind of file"
                               : concat("trainargs does not read .", extension, " files"))
      .with_help("`trainargs explain unknown-format` lists the kinds that it reads");
}

/// A doc may show the past, and leave out what does not matter to it.
void add_page_examples(Input& input) {
  for (Config& config : python_configs_in_page(input.sources[0]))
    input.configs.push_back(std::move(config));
  for (Config& config : input.configs) {
    config.chain.set(RunLink::settings, Evidence{});
    config.is_partial = true;
  }
}

Input read_any(std::string_view path, std::string_view bytes, Reach reach,
               const SourcedFiles& sourced) {
  Input input;
  std::optional<Document> document =
      read_document(path, bytes, input.sources, input.findings, sourced);
  input.readable = document.has_value();
  if (!document) return input;
  const bool is_page = input.sources[0].syntax == Syntax::markdown;
  if (input.sources[0].syntax == Syntax::shell || is_page) {
    for (CommandLine& command : document->commands) {
      if (!passes_trainer_arguments(command)) continue;
      input.configs.push_back(read_command_line(std::move(command), input.sources, input.findings));
    }
    if (is_page) add_page_examples(input);
    return within_limits(std::move(input));
  }
  Config config{.syntax = input.sources[0].syntax,
                .root = std::move(document->root),
                .class_name = std::move(document->class_name),
                .imports = std::move(document->imports)};
  if (config.root.mapping() && config.syntax != Syntax::pickle) unwrap_tracker_log(config);
  config.is_snapshot = config.root.mapping() && is_snapshot(config) &&
                       (config.syntax == Syntax::pickle || reach == Reach::named ||
                        !describes_fields(config.entries()));
  config.dialect = dialect_of(config, path, reach);
  if (config.is_tracker_log) config.is_snapshot = config.dialect == Dialect::arguments;
  if (config.dialect == Dialect::foreign && config.syntax != Syntax::pickle &&
      !config.is_tracker_log)
    input.configs = nested_configs(config.root, input.sources[0]);
  if (!input.configs.empty()) {
    input.document = std::move(config.root);
    return within_limits(std::move(input));
  }
  if (config.dialect == Dialect::arguments && !config.is_snapshot) {
    config.is_partial = config.is_composed = is_composed_by_hydra(config.root, input.sources[0]);
    if (reach == Reach::discovered && !contains(last_part(path, '/'), "training_args") &&
        !config.root.find("fsdp_config") && only_shares_names(config.entries())) {
      config.chain.set(RunLink::settings, Evidence{});
    }
  }
  input.configs.push_back(std::move(config));
  return within_limits(std::move(input));
}

}  // namespace

std::optional<FsdpReader> framework_of(Dialect dialect) {
  if (dialect == Dialect::accelerate) return FsdpReader::accelerate;
  return dialect == Dialect::axolotl ? std::optional(FsdpReader::axolotl) : std::nullopt;
}

const LinkedFile* Config::linked(Link link) const {
  const auto found = std::ranges::find(links, link, &LinkedFile::link);
  return found == links.end() ? nullptr : &*found;
}

const Value* Config::fsdp_keys() const {
  if (const LinkedFile* file = linked(Link::fsdp_config)) return &file->root;
  return dialect == Dialect::fsdp ? &root : root.find("fsdp_config");
}

Input read_input(std::string_view path, std::string_view bytes, Reach reach,
                 const SourcedFiles& sourced) {
  if (syntax_by_name(path) == Syntax::python) return read_python(path, bytes, nullptr);
  Input input = read_any(path, bytes, reach, sourced);
  if (is_of_another_kind(input)) refuse_kind(input);
  return input;
}

void require_configs(Input& input) {
  if (!input.readable || !input.configs.empty()) return;
  input.findings.error(
      Rule::not_training_arguments, {}, {},
      input.sources[0].syntax == Syntax::python
          ? "this code calls no class of training arguments that trainargs can follow"
          : "no command in this script passes Trainer arguments");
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
