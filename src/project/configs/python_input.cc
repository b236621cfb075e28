#include "project/configs/python_input.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/failure.h"
#include "base/quick_hash.h"
#include "base/system/system.h"
#include "project/configs/block_limit.h"
#include "project/configs/command_line.h"
#include "project/configs/python_configs.h"
#include "project/index/index.h"
#include "secrets/secrets.h"
#include "syntax/encoding.h"
#include "syntax/markdown/markdown.h"
#include "syntax/python/limits.h"
#include "syntax/python/magics.h"
#include "syntax/python/notebook.h"

namespace trainargs {
namespace {

/// Several times faster than `find` where the first letter is a common one.
bool holds(std::string_view text, std::string_view word) {
  return os::find_linearly(text, word) != std::string_view::npos;
}

/// Faster still, for words that have a `rare` letter.
[[gnu::always_inline]] inline bool holds_any(std::string_view text, char rare,
                                             std::initializer_list<std::string_view> words) {
  for (std::size_t at = text.find(rare); at != std::string_view::npos;
       at = text.find(rare, at + 1)) {
    for (const std::string_view word : words) {
      const std::size_t before = word.find(rare);
      if (at >= before && quick_equal(text.substr(at - before, word.size()), word)) return true;
    }
  }
  return false;
}

/// For code that does not parse.
bool calls_our_classes(std::string_view text) {
  return holds(text, "TrainingArguments(") ||
         (holds(text, "from trl") && (holds(text, "Config(") || holds(text, "Trainer(")));
}

void add_commands(const python::Program& program, NotebookFile& notebook, Input& input) {
  for (const python::ShellText& shell : program.shell) {
    notebook.shell.push_back(shell.span);
    for (const Command& command : python::commands_of(input.sources[0].text, shell.span)) {
      std::optional<CommandLine> line = launched_script(command);
      if (!line || !passes_trainer_arguments(*line)) continue;
      input.configs.push_back(read_command_line(std::move(*line), input.sources, input.findings));
    }
  }
}

void report_broken_cells(const python::Program& program, Input& input) {
  const Source& source = input.sources[0];
  for (Diagnostic cause : program.broken_cells) {
    const Cell& cell = *cell_at(source.notebook->cells, cause.span.begin);
    const std::string_view code = text_at(input.sources, span_of(cell.begin, cell.end, 0));
    if (!calls_our_classes(code) && !holds(code, "per_device_train_batch_size")) continue;
    cause.severity = Severity::warning;  // Jupyter goes on with the next cell
    input.findings.all().push_back(std::move(cause.with_help("the cell was not checked")));
  }
}

void read_configs(std::string_view bytes, Index* index, Input& input) {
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
  const std::shared_ptr<const python::Module> module =
      index ? index->module_of(source, bytes) : python::module_from(source.path, source);
  input.configs = configs_in(*module, index);
  if (!source.notebook) return;
  add_commands(module->program, *source.notebook, input);
  report_broken_cells(module->program, input);
}

/// The search for secrets knows configs and flags, and takes the code after "--hub_token" for one.
bool is_code(const Source& source, const Diagnostic& secret) {
  constexpr std::size_t kShortest = 8;
  const std::string_view found =
      std::string_view(source.text).substr(secret.span.begin, secret.span.end - secret.span.begin);
  return secret.rule == Rule::secret_in_file && secret.span.form == Form::none &&
         !secret.key.empty() &&
         (found.size() < kShortest || found.find_first_of(",()") != std::string_view::npos);
}

void withhold_arguments(Input& input) {
  List roots;
  for (Config& config : input.configs) roots.push_back(std::move(config.root));
  Value all = std::move(roots);
  record_secrets(all, input.sources[0], 0, input.findings);
  std::erase_if(input.findings.all(),
                [&](const Diagnostic& found) { return is_code(input.sources[0], found); });
  for (std::size_t i = 0; i < input.configs.size(); ++i)
    input.configs[i].root = std::move((*all.list())[i]);
}

}  // namespace

bool code_may_be_ours(std::string_view text) {
  if (text.substr(0, 4).find('\0') != std::string_view::npos) return true;  // UTF-16 or UTF-32
  // The last three show a class of the project's own, whatever its name, or a command.
  return holds_any(text, 'T', {"TrainingArguments", "Trainer(", "Trainer)", "Trainer as "}) ||
         holds(text, "from trl") || holds(text, "import trl") ||
         holds_any(text, 'z', {"_train_batch_size"}) || holds_any(text, 'y', {"n_strategy"}) ||
         holds_any(text, 'w', {"warmup_ratio"});
}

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
    const python::Module module(page.path, page.text, std::move(cells));
    std::vector<Config> configs = configs_in(module, nullptr);
    for (Config& config : configs) withhold_secrets(config.root, page.secrets);
    return configs;
  } catch (const ReadFailure&) {
    return {};  // past a limit; a doc is not refused for its examples
  }
}

Input read_python(std::string_view path, std::string_view bytes, Index* index) {
  Input input;
  input.sources.push_back({std::string(path), Syntax::python});
  std::optional<Diagnostic> cause;
  try {
    read_configs(bytes, index, input);
  } catch (const ReadFailure& failure) {
    if (calls_our_classes(bytes)) cause = failure.finding();
  }
  if (cause || !input.configs.empty() || !input.findings.all().empty()) withhold_arguments(input);
  if (cause) input.findings.all().push_back(std::move(*cause));
  input.readable = !cause;
  for (const Config& config : input.configs) {
    if (!blocks_fit_limit(config.root, false, input.findings)) input.readable = false;
  }
  if (!input.readable) input.configs.clear();
  return input;
}

}  // namespace trainargs
