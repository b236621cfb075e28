#include "project/evaluator/program.h"

#include <algorithm>
#include <charconv>

#include "base/failure.h"
#include "project/evaluator/evaluator.h"
#include "syntax/python/limits.h"
#include "syntax/python/magics.h"

namespace trainargs::python {

Program Evaluator::run(std::span<const NodeId> blocks) {
  program_.definitions = Definitions(tree_.nodes.size());
  program_.guards.resize(tree_.nodes.size());
  for (NodeId node = 0; node < tree_.nodes.size(); ++node) {
    if (tree_.kind(node) != Kind::global) continue;
    for (const NodeId name : tree_.children(node)) scopes_.distrust(tree_.text_of(name));
  }
  for (const NodeId block : blocks) run_block(block);
  for (const auto& [name, bindings] : scopes_.names()) {
    program_.exports.emplace(name, symbol_of(scopes_.look_up(name)));
    program_.definitions.note_top_level(name, scopes_.sites_reaching(name, {&bindings}));
  }
  for (; !deferred_.empty(); deferred_.pop_front()) run_function(deferred_.front());
  return std::move(program_);
}

Program evaluate(const Tree& tree, std::span<const NodeId> blocks) {
  EscapeInfo escapes;
  {
    Evaluator first(tree, escapes);
    Program program = first.run(blocks);
    if (!first.needs_second_pass()) return program;
  }
  return Evaluator(tree, escapes).run(blocks);
}

Program read_program(Tree& tree) {
  if (tree.text.size() > limits::kPythonBytes)
    fail_limit("the size of a Python file", limits::kPythonBytes);
  const NodeId block = parse({tree.text, span_of(0, tree.text.size(), tree.source)}, tree);
  return evaluate(tree, {&block, 1});
}

Program read_cells(Tree& tree, std::span<const Cell> cells) {
  const std::string_view code = tree.text;
  std::vector<NodeId> blocks;
  std::vector<ShellText> shell;
  for (const Cell& cell : cells) {
    const CellBody body = body_of(code, span_of(cell.begin, cell.end, tree.source));
    if (body.language == CellBody::Language::shell) shell.push_back({body.span});
    if (body.language == CellBody::Language::python)
      blocks.push_back(parse({code, body.span, true}, tree));
  }
  Program program = evaluate(tree, blocks);
  program.shell.insert(program.shell.end(), shell.begin(), shell.end());
  std::ranges::sort(program.shell, {}, [](const ShellText& text) { return text.span.begin; });
  return program;
}

bool names_a_class(std::string_view symbol) {
  const std::string_view name = last_part(symbol, '.');
  return local_class(symbol) || (!name.empty() && is_upper(name[0]));
}

std::optional<std::size_t> local_class(std::string_view symbol) {
  std::size_t index = 0;
  if (!symbol.starts_with('#')) return std::nullopt;
  std::from_chars(symbol.data() + 1, symbol.data() + symbol.size(), index);
  return index;
}

}  // namespace trainargs::python
