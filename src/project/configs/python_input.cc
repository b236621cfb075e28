#include "project/configs/python_input.h"

#include <algorithm>
#include <set>

#include "base/failure.h"
#include "project/configs/block_limit.h"
#include "project/configs/command_line.h"
#include "project/configs/python_configs.h"
#include "project/configs/python_prefilter.h"
#include "project/index/index.h"
#include "rules/grader.h"
#include "secrets/secrets.h"
#include "syntax/document.h"
#include "syntax/encoding.h"
#include "syntax/json/json.h"
#include "syntax/markdown/markdown.h"
#include "syntax/python/limits.h"
#include "syntax/python/magics.h"
#include "syntax/python/notebook.h"
#include "syntax/yaml/yaml.h"

namespace trainargs {
namespace {

void add_commands(const python::Program& program, Input& input) {
  for (const python::ShellText& shell : program.shell) {
    input.sources[0].embedded.push_back({shell.span, Syntax::shell});
    for (const Command& command : python::commands_of(input.sources[0].text, shell.span)) {
      std::optional<CommandLine> line = launched_script(command);
      if (!line || !passes_trainer_arguments(*line)) continue;
      input.configs.push_back(read_command_line(std::move(*line), input.sources, input.findings));
    }
  }
}

/// Nothing if the cell writes no JSON or YAML file that parses.
std::optional<Config> written_by(const python::CellBody& body, std::string_view code) {
  const Syntax syntax = syntax_by_name(body.file).value_or(Syntax::pickle);
  if (syntax != Syntax::json && syntax != Syntax::yaml) return std::nullopt;
  // After as many empty lines, its spans count from the start of the code.
  const std::string text =
      std::string(body.span.begin, '\n')
          .append(code.substr(body.span.begin, body.span.end - body.span.begin));
  Diagnostics of_any_file;
  try {
    return Config{.syntax = syntax,
                  .root = syntax == Syntax::json ? read_json(text, 0, of_any_file)
                                                 : read_yaml(text, 0, of_any_file).root};
  } catch (const ReadFailure&) {
    return std::nullopt;
  }
}

void add_written_files(Input& input) {
  Source& source = input.sources[0];
  for (const Cell& cell : source.notebook->cells) {
    const python::CellBody body = python::body_of(source.text, span_of(cell.begin, cell.end, 0));
    std::optional<Config> whole = written_by(body, source.text);
    if (!whole) continue;
    source.embedded.push_back({body.span, whole->syntax});
    const Source file{std::string(body.file), whole->syntax};
    for (Config& config : configs_in_tree(std::move(*whole), file, Reach::discovered)) {
      if (config.dialect != Dialect::foreign) input.configs.push_back(std::move(config));
    }
  }
}

/// The first of a file, since the others may follow from it. A cell fails alone, as in Jupyter, and
/// a file that a search has met may be a template.
void report_faults(const python::Module& module, Reach reach, Input& input) {
  python::Faults faults = module.tree.faults;
  std::ranges::sort(faults, {}, [](const python::Fault& fault) { return fault.at.begin; });
  std::set<const Cell*> told;
  for (const python::Fault& fault : faults) {
    const Cell* cell = cell_at(module.cells, fault.at.begin);
    const std::string_view code =
        cell ? text_at(input.sources, span_of(cell->begin, cell->end, 0)) : module.text;
    const bool is_ours =
        calls_our_classes(code) || (cell && contains(code, "per_device_train_batch_size"));
    if (!is_ours || !told.insert(cell).second) continue;
    const Claim claim{.effect = Effect::crash, .is_guessed = cell || reach == Reach::discovered};
    add_graded(input.findings, claim, Rule::syntax_error, {}, fault.at, fault.message)
        .with_help("the statement was not checked");
  }
}

void read_configs(std::string_view bytes, Reach reach, const std::shared_ptr<Index>& index,
                  Input& input) {
  Source& source = input.sources[0];
  if (python::is_notebook(source.path)) {
    python::Notebook notebook = python::read_notebook(bytes);
    if (!code_may_be_ours(notebook.code)) return;
    source.text = std::move(notebook.code);
    source.notebook = {python::outline_of(bytes, notebook.cells), std::move(notebook.cells)};
  } else {
    if (bytes.size() > limits::kPythonBytes)
      fail_limit("the size of a Python file", limits::kPythonBytes);
    decode_text(bytes, source, 0);
  }
  const auto whole = std::make_shared<const Code>(Code{
      Code::Use::module,
      index ? index->module_of(source, bytes) : python::module_from(source.path, source), index});
  input.configs = configs_in(*whole);
  input.module = {
      .dialect = Dialect::code, .syntax = Syntax::python, .root = Mapping(), .code = whole};
  report_faults(*whole->module, reach, input);
  if (!source.notebook) return;
  add_commands(whole->module->program, input);
  add_written_files(input);
}

void withhold_arguments(Input& input) {
  List roots;
  for (Config& config : input.configs) roots.push_back(std::move(config.root));
  Value all = std::move(roots);
  record_secrets(all, input.sources[0], 0, input.findings);
  for (std::size_t i = 0; i < input.configs.size(); ++i)
    input.configs[i].root = std::move((*all.list())[i]);
}

}  // namespace

std::vector<Config> python_configs_in_page(const Source& page) {
  std::vector<Cell> cells;
  for (const CodeBlock& block :
       code_may_be_ours(page.text) ? code_blocks(page.text) : std::vector<CodeBlock>()) {
    if (block.language != CodeBlock::Language::python) continue;
    cells.push_back({.begin = static_cast<std::uint32_t>(block.begin),
                     .end = static_cast<std::uint32_t>(block.end)});
  }
  if (cells.empty()) return {};
  try {
    std::vector<Config> configs = configs_in(
        {.module = std::make_shared<const python::Module>(page.path, page.text, std::move(cells))});
    for (Config& config : configs) withhold_secrets(config.root, page.secrets);
    return configs;
  } catch (const ReadFailure&) {
    return {};  // past a limit; a doc is not refused for its examples
  }
}

Input read_python(std::string_view path, std::string_view bytes, Reach reach,
                  const std::shared_ptr<Index>& index) {
  Input input;
  input.sources.push_back({std::string(path), Syntax::python});
  std::optional<Diagnostic> cause;
  try {
    read_configs(bytes, reach, index, input);
  } catch (const ReadFailure& failure) {
    if (calls_our_classes(bytes)) cause = failure.finding();
  }
  if (cause || !input.configs.empty() || !input.findings.all().empty()) withhold_arguments(input);
  if (cause) input.findings.all().push_back(std::move(*cause));
  input.readable = !cause;
  for (const Config& config : input.configs) {
    if (!blocks_fit_limit(config.root, false, input.findings)) input.readable = false;
  }
  if (input.readable) return input;
  input.configs.clear();
  input.module.reset();
  return input;
}

}  // namespace trainargs
