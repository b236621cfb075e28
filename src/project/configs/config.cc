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
#include "syntax/markdown/markdown.h"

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

void add_page_examples(Input& input) {
  for (const CodeBlock& block : code_blocks(input.sources[0].text)) {
    const bool is_python = block.language == CodeBlock::Language::python;
    input.sources[0].embedded.push_back(
        {span_of(block.begin, block.end, 0), is_python ? Syntax::python : Syntax::shell});
  }
  for (Config& config : python_configs_in_page(input.sources[0]))
    input.configs.push_back(std::move(config));
}

void add_tree(Document document, Reach reach, Input& input) {
  const Source& source = input.sources[0];
  input.configs = configs_in_tree({.syntax = source.syntax,
                                   .root = std::move(document.root),
                                   .class_name = std::move(document.class_name),
                                   .imports = std::move(document.imports)},
                                  source, reach);
  if (input.configs.size() == 1) return;
  input.document = std::move(input.configs[0].root);
  input.configs.erase(input.configs.begin());
}

/// Kubernetes files are streams too, so each document has to show that it is ours.
void add_stream(Value documents, Input& input) {
  for (const Value& root : *documents.list()) {
    for (Config& config : configs_in_tree({.syntax = Syntax::yaml, .root = root}, input.sources[0],
                                          Reach::discovered)) {
      if (config.dialect != Dialect::foreign) input.configs.push_back(std::move(config));
    }
  }
  if (input.configs.empty())
    return input.configs.push_back({.syntax = Syntax::yaml, .root = std::move(documents)});
  input.document = std::move(documents);
}

void add_launches(std::vector<CommandLine> commands, Input& input) {
  for (const CommandLine& command : commands) {
    if (passes_trainer_arguments(command))
      input.configs.push_back(read_command_line(command, input.sources, input.findings));
  }
  if (input.sources[0].syntax == Syntax::markdown) return add_page_examples(input);
  input.launches = std::move(commands);
}

Input read_any(std::string_view path, std::string_view bytes, Reach reach,
               const SourcedFiles& sourced) {
  Input input;
  // The library reads a file of ours by name as one document.
  std::optional<Document> document =
      read_document(path, bytes, input.sources, input.findings, {sourced, !is_named_as_ours(path)});
  input.readable = document.has_value();
  if (!document) return input;
  if (input.sources[0].syntax == Syntax::shell || input.sources[0].syntax == Syntax::markdown) {
    add_launches(std::move(document->commands), input);
  } else if (document->is_stream) {
    add_stream(std::move(document->root), input);
  } else {
    add_tree(std::move(*document), reach, input);
  }
  return within_limits(std::move(input));
}

}  // namespace

std::vector<Config> configs_in_tree(Config whole, const Source& source, Reach reach) {
  if (whole.root.mapping() && whole.syntax != Syntax::pickle) unwrap_tracker_log(whole);
  whole.is_snapshot = whole.root.mapping() && is_snapshot(whole) &&
                      (whole.syntax == Syntax::pickle || reach == Reach::named ||
                       !describes_fields(whole.entries()));
  whole.dialect = dialect_of(whole, source.path, reach);
  if (whole.is_tracker_log) whole.is_snapshot = whole.dialect == Dialect::arguments;
  std::vector<Config> configs;
  if (whole.dialect == Dialect::foreign && whole.syntax != Syntax::pickle && !whole.is_tracker_log)
    configs = nested_configs(whole.root, source);
  if (whole.dialect == Dialect::arguments && !whole.is_snapshot) {
    whole.is_partial = whole.is_composed = is_composed_by_hydra(whole.root, source);
    if (reach == Reach::discovered && !contains(last_part(source.path, '/'), "training_args") &&
        !whole.root.find("fsdp_config") && only_shares_names(whole.entries())) {
      whole.chain.set(RunLink::settings, Evidence{});
    }
  }
  configs.insert(configs.begin(), std::move(whole));
  return configs;
}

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
  if (syntax_by_name(path) == Syntax::python) return read_python(path, bytes, reach, nullptr);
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
