// Statements of one line. Those with blocks are in parse_blocks.cc.
#include "syntax/python/parser.h"

namespace trainargs::python {

NodeId Parser::statements_until(TokenKind end) {
  const Descent descent(*this);
  Draft block = draft();
  while (!at(end) && !at(TokenKind::end)) statement(block);
  return finish(Kind::block, block);
}

/// A syntax error costs only its statement.
void Parser::statement(Draft& block) {
  const Draft before = block;
  const std::size_t first_token = at_;
  const std::size_t first_node = tree_.nodes.size();
  try {
    if (const NodeId compound = compound_statement()) return add(block, compound);
    simple_statements(block);
  } catch (const ReadFailure& failure) {
    block = before;
    tree_.nodes.resize(first_node);
    tree_.nodes[block.last].next = 0;
    at_ = first_token;
    const Draft skipped = draft();
    skip_statement();
    note_fault(failure, span_of(skipped.begin, token().begin, tree_.source), tree_.faults);
    add(block, finish(Kind::other, skipped));
  }
}

/// Its line, and the block below that.
void Parser::skip_statement() {
  while (!at(TokenKind::indent) && !at(TokenKind::end) && !take(TokenKind::newline)) advance();
  if (!take(TokenKind::indent)) return;
  for (std::size_t depth = 1; depth > 0 && !at(TokenKind::end); advance()) {
    if (at(TokenKind::indent)) ++depth;
    if (at(TokenKind::dedent)) --depth;
  }
}

void Parser::simple_statements(Draft& block) {
  do {
    add(block, simple_statement());
  } while (take(";") && !at(TokenKind::newline));
  if (!take(TokenKind::newline)) fail_expecting("the end of the line");
}

NodeId Parser::simple_statement() {
  Draft node = draft();
  if (at("type") && ahead(1).kind == TokenKind::name) {
    advance();
    const NodeId alias = name();
    skip_type_parameters();
    expect("=");
    return make(Kind::augmented, node.begin, {alias, expression()});
  }
  if (!at(TokenKind::keyword)) return expression_statement();
  if (at("import") || at("from")) return import_statement();
  if (take("pass") || take("break") || take("continue")) return finish(Kind::other, node);
  if (take("return")) return make(Kind::returns, node.begin, {at_expression() ? expressions() : 0});
  if (take("assert")) return make(Kind::other, node.begin, {expressions()});
  if (take("del")) return make(Kind::deletion, node.begin, {expressions()});
  if (take("raise")) {
    if (at_expression()) add(node, expression());
    if (take("from")) add(node, expression());
    return finish(Kind::raises, node);
  }
  if (!take("global") && !take("nonlocal")) return expression_statement();
  do {
    add(node, name());
  } while (take(","));
  return finish(Kind::global, node);
}

NodeId Parser::expression_statement() {
  Draft node = draft();
  const NodeId first = expressions();
  if (take(":")) {
    return make(Kind::annotated, node.begin, {first, expression(), take("=") ? expressions() : 0});
  }
  if (at("=")) {
    add(node, first);
    while (take("=")) add(node, expressions());
    return finish(Kind::assignment, node);
  }
  // The comparisons that end in "=" were taken as part of the expression.
  if (!at(TokenKind::punctuation) || tree_.text[token().end - 1] != '=') return first;
  advance();
  return make(Kind::augmented, node.begin, {first, expressions()});
}

NodeId Parser::path() {
  const Draft node = draft();
  if (take("*")) return finish(Kind::path, node);
  bool is_relative = false;
  while (take(".") || take("...")) is_relative = true;
  if (is_relative && at("import")) return finish(Kind::path, node);
  do {
    if (!take(TokenKind::name)) fail_expecting("a name");
  } while (take("."));
  return finish(Kind::path, node);
}

NodeId Parser::import_statement() {
  Draft node = draft();
  const bool has_from = take("from");
  if (has_from) add(node, path());
  expect("import");
  const bool in_parentheses = take("(");
  do {
    const std::uint32_t begin = token().begin;
    add(node, make(Kind::alias, begin, {path(), take("as") ? name() : 0}));
  } while (take(",") && !at(")"));
  if (in_parentheses) expect(")");
  return finish(has_from ? Kind::import_from : Kind::import, node);
}

}  // namespace trainargs::python
