// Statements that have blocks.
#include "syntax/python/parser.h"

namespace trainargs::python {
namespace {

int depth_change(Tag bracket) {
  if (bracket == tag("(") || bracket == tag("[") || bracket == tag("{")) return 1;
  return bracket == tag(")") || bracket == tag("]") || bracket == tag("}") ? -1 : 0;
}

}  // namespace

/// No node if a simple statement stands here.
NodeId Parser::compound_statement() {
  if (at("@")) return definition();
  if (!at(TokenKind::keyword)) return at_match_statement() ? match_statement() : 0;
  take("async");
  if (at("def") || at("class")) return definition();
  if (at("if")) return if_statement();
  if (at("for") || at("while")) return loop_statement();
  if (at("try")) return try_statement();
  return at("with") ? with_statement() : 0;
}

NodeId Parser::suite() {
  expect(":");
  if (!take(TokenKind::newline)) {
    Draft block = draft();
    simple_statements(block);
    return finish(Kind::block, block);
  }
  if (!take(TokenKind::indent)) fail_expecting("an indented block");
  const NodeId block = statements_until(TokenKind::dedent);
  advance();
  return block;
}

NodeId Parser::if_statement() {
  Draft node = draft();
  do {
    advance();
    add(node, element());
    add(node, suite());
  } while (at("elif"));
  if (take("else")) {
    add(node, 0);
    add(node, suite());
  }
  return finish(Kind::branches, node);
}

NodeId Parser::loop_statement() {
  const std::uint32_t begin = token().begin;
  NodeId target = 0;
  if (!take("while")) {
    advance();
    target = targets();
    expect("in");
  }
  return make(Kind::loop, begin, {target, expressions(), suite(), take("else") ? suite() : 0});
}

NodeId Parser::try_statement() {
  const std::uint32_t begin = token().begin;
  advance();
  const NodeId body = suite();
  Draft handlers = draft();
  for (std::uint32_t start = token().begin; take("except"); start = token().begin) {
    take("*");
    add(handlers, make(Kind::handler, start,
                       {at(":") ? 0 : expressions(), take("as") ? name() : 0, suite()}));
  }
  return make(Kind::try_statement, begin,
              {body, finish(Kind::other, handlers), take("else") ? suite() : 0,
               take("finally") ? suite() : 0});
}

/// `with (a as b, c as d):`, where the parentheses belong to the statement.
bool Parser::at_items_in_parentheses() const {
  int depth = depth_change(token().tag);
  for (std::size_t i = 1; at("(") && depth > 0 && ahead(i).kind != TokenKind::end; ++i) {
    if (ahead(i).tag == tag("as")) return true;
    depth += depth_change(ahead(i).tag);
  }
  return false;
}

NodeId Parser::with_statement() {
  const std::uint32_t begin = token().begin;
  advance();
  const bool in_parentheses = at_items_in_parentheses() && advance();
  Draft items = draft();
  do {
    const std::uint32_t start = token().begin;
    add(items, make(Kind::pair, start, {element(), take("as") ? postfix() : 0}));
  } while (take(",") && !at(")"));
  if (in_parentheses) expect(")");
  return make(Kind::with, begin, {finish(Kind::other, items), suite()});
}

/// `match` is a name like any other, unless its line ends in a colon.
bool Parser::at_match_statement() const {
  if (!at("match")) return false;
  std::size_t count = 1;
  while (ahead(count).kind != TokenKind::newline && ahead(count).kind != TokenKind::end) ++count;
  return ahead(count - 1).tag == tag(":");
}

NodeId Parser::match_statement() {
  Draft node = draft();
  advance();
  add(node, expressions());
  expect(":");
  if (!take(TokenKind::newline) || !take(TokenKind::indent)) fail_expecting("an indented block");
  while (!take(TokenKind::dedent)) {
    Draft names = draft();
    expect("case");
    for (int depth = 0; depth > 0 || (!at(":") && !at("if"));) {
      depth += depth_change(token().tag);
      const bool captures = at(TokenKind::name) && tokens_[at_ - 1].tag != tag(".") &&
                            ahead(1).tag != tag(".") && ahead(1).tag != tag("(") &&
                            ahead(1).tag != tag("=");
      if (captures) {
        add(names, name());
      } else {
        advance();
      }
    }
    add(node, make(Kind::match_case, names.begin,
                   {finish(Kind::tuple, names), take("if") ? element() : 0, suite()}));
  }
  return finish(Kind::match, node);
}

void Parser::skip_type_parameters() {
  if (!take("[")) return;
  for (int depth = 1; depth > 0; advance()) depth += depth_change(token().tag);
}

NodeId Parser::definition() {
  Draft decorators = draft();
  while (take("@")) {
    add(decorators, element());
    if (!take(TokenKind::newline)) fail_expecting("the end of the line");
  }
  const NodeId decorated = finish(Kind::other, decorators);
  take("async");
  const bool is_class = take("class");
  if (!is_class) expect("def");
  const NodeId key = name();
  skip_type_parameters();
  if (is_class) {
    Draft bases = draft();
    if (take("(")) arguments(bases);
    return make(Kind::class_definition, decorators.begin,
                {decorated, key, finish(Kind::other, bases), suite()});
  }
  expect("(");
  return make(Kind::function, decorators.begin,
              {decorated, key, parameters(")"), take("->") ? expression() : 0, suite()});
}

}  // namespace trainargs::python
