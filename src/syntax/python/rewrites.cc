#include "syntax/python/rewrites.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/text.h"
#include "syntax/editors.h"

namespace trainargs::python {
namespace {

std::string_view line_break(const Tree& tree) {
  const std::size_t first = tree.text.find('\n');
  return first != kNone && first > 0 && tree.text[first - 1] == '\r' ? "\r\n" : "\n";
}

std::size_t after_blanks(const Tree& tree, std::size_t at) {
  return std::min(tree.text.find_first_not_of(" \t", at), tree.text.size());
}

std::size_t line_end(const Tree& tree, std::size_t at) {
  return std::min(tree.text.find_first_of("\r\n", at), tree.text.size());
}

std::string_view indent_at(const Tree& tree, std::size_t at) {
  const std::size_t begin = line_start(tree.text, at);
  return tree.text.substr(begin, after_blanks(tree, begin) - begin);
}

bool starts_line(const Tree& tree, NodeId node) {
  return after_blanks(tree, line_start(tree.text, tree[node].begin)) == tree[node].begin;
}

/// Whether at most a comment follows.
bool ends_line(const Tree& tree, std::size_t at) {
  at = after_blanks(tree, at);
  return at == line_end(tree, at) || tree.text[at] == '#';
}

/// Each line after a line break, with the indentation that the node has.
std::string on_new_lines(const Tree& tree, NodeId node, const Lines& lines) {
  std::string text;
  for (const std::string& line : lines)
    text += concat(line_break(tree), line.empty() ? "" : indent_at(tree, tree[node].begin), line);
  return text;
}

bool is_comment(const std::string& text) { return text.starts_with('#'); }

Lines as_list(const Lines& texts, std::string_view indent) {
  Lines lines;
  for (const std::string& text : texts)
    lines.push_back(concat(indent, text, is_comment(text) ? "" : ","));
  return lines;
}

}  // namespace

NodeId statement_of(const Tree& tree, NodeId node) {
  while (node != 0 && tree.kind(tree.parent(node)) != Kind::block) node = tree.parent(node);
  return node;
}

NodeId top_statement_of(const Tree& tree, NodeId node) {
  while (tree.parent(tree.parent(node)) != 0) node = tree.parent(node);
  return node;
}

std::string_view indent_step(const Tree& tree) {
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    const bool is_outer_block = tree.kind(node) == Kind::block && tree.parent(node) != 0 &&
                                indent_at(tree, tree[tree.parent(node)].begin).empty();
    if (is_outer_block && starts_line(tree, node)) return indent_at(tree, tree[node].begin);
  }
  return "    ";
}

Splice replace_node(const Tree& tree, NodeId node, std::string text) {
  return {tree[node].begin, tree[node].end, std::move(text)};
}

std::string as_operand(const Tree& tree, NodeId expression) {
  const Kind kind = tree.kind(expression);
  const bool is_loose = kind == Kind::conditional || kind == Kind::lambda || kind == Kind::walrus;
  return is_loose ? concat("(", tree.text_of(expression), ")")
                  : std::string(tree.text_of(expression));
}

Splices insert_before(const Tree& tree, NodeId statement, const Lines& lines) {
  if (!starts_line(tree, statement)) return {};
  const std::string_view indent = indent_at(tree, tree[statement].begin);
  std::size_t at = line_start(tree.text, tree[statement].begin);
  // A comment in a block stays with the statement below it.
  while (at > 0 && !indent.empty() &&
         tree.text.substr(line_start(tree.text, at - 1)).starts_with(concat(indent, "#"))) {
    at = line_start(tree.text, at - 1);
  }
  const std::string_view next = line_break(tree);
  return {{at, at, concat(on_new_lines(tree, statement, lines).substr(next.size()), next)}};
}

Splices insert_after(const Tree& tree, NodeId statement, const Lines& lines) {
  if (!starts_line(tree, statement) || !ends_line(tree, tree[statement].end)) return {};
  const std::size_t at = line_end(tree, tree[statement].end);
  return {{at, at, on_new_lines(tree, statement, lines)}};
}

Splices replace_statement(const Tree& tree, NodeId statement, const Lines& lines) {
  if (lines.empty()) return remove_statement(tree, statement);
  const Lines more(lines.begin() + 1, lines.end());
  if (!starts_line(tree, statement) || !ends_line(tree, tree[statement].end))
    return {replace_node(tree, statement, join(lines, "; "))};
  const std::size_t end = line_end(tree, tree[statement].end);
  const std::string_view comment = tree.text.substr(tree[statement].end, end - tree[statement].end);
  return {
      {tree[statement].begin, end, concat(lines[0], comment, on_new_lines(tree, statement, more))}};
}

Splices remove_statement(const Tree& tree, NodeId statement) {
  const NodeId block = tree.parent(statement);
  const bool is_alone = tree.child(block, 1) == 0 && tree.parent(block) != 0;
  const std::size_t end = after_blanks(tree, tree[statement].end);
  if (is_alone || !starts_line(tree, statement) || !ends_line(tree, end))
    return {replace_node(tree, statement, "pass")};
  if (end != line_end(tree, end)) return {{tree[statement].begin, end}};  // its comment stays
  const std::size_t begin = line_start(tree.text, tree[statement].begin);
  // The last line of a notebook's cell has no line break of its own.
  if (tree.parent(block) == 0 && tree[statement].next == 0) return {{begin, end}};
  return {{begin, std::min(end + line_break(tree).size(), tree.text.size())}};
}

Splices remove_element(const Tree& tree, NodeId element) {
  // As a quoted value it may hold comments, which go with it.
  return kPythonEditor.remove(tree.text, {tree.span(element), tree.span(element, Form::quoted)});
}

Splices add_elements_after(const Tree& tree, NodeId element, const Lines& texts) {
  const std::size_t end = tree[element].end;
  if (!starts_line(tree, element) && std::ranges::none_of(texts, is_comment))
    return {{end, end, concat(", ", join(texts, ", "))}};
  // A line that continues the list shows how its lines are indented.
  const bool continues =
      line_start(tree.text, tree[element].begin) > tree[tree.parent(element)].begin;
  Lines lines = as_list(texts, continues ? "" : indent_step(tree));
  const bool has_comma = tree.text.substr(after_blanks(tree, end)).starts_with(',');
  const std::size_t rest = has_comma ? after_blanks(tree, end) + 1 : end;
  const std::size_t next = tree.text.find_first_not_of(kWhiteSpace, line_end(tree, rest));
  const bool is_open =
      ends_line(tree, rest) && (has_comma || next == kNone || tree.text[next] != ',');
  if (!has_comma || !is_open) lines.back().pop_back();
  if (!is_open) return {{end, end, concat(",", on_new_lines(tree, element, lines))}};
  const std::size_t at = line_end(tree, rest);
  Splices splices = has_comma ? Splices() : Splices{{end, end, ","}};
  splices.push_back({at, at, on_new_lines(tree, element, lines)});
  return splices;
}

Splices add_arguments(const Tree& tree, NodeId call, const Lines& texts) {
  if (tree.child(call, 1) != 0) return add_elements_after(tree, tree.last_child(call), texts);
  const std::size_t end = tree[call].end - 1;
  if (std::ranges::none_of(texts, is_comment)) return {{end, end, join(texts, ", ")}};
  Lines lines = as_list(texts, indent_step(tree));
  lines.back().pop_back();
  return {{end, end, on_new_lines(tree, call, lines)}};
}

}  // namespace trainargs::python
