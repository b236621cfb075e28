#include "syntax/python/parser.h"

namespace trainargs::python {
namespace {

// How tightly operators bind, loosest first.
enum Power : int {
  kNoPower,
  kOr,
  kAnd,
  kNot,
  kComparison,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kSign,
  kExponent
};

Power power_of(Tag operation) {
  // clang-format off
  switch (operation) {
    case tag("or"): return kOr;
    case tag("and"): return kAnd;
    case tag("<"): case tag(">"): case tag("=="): case tag(">="): case tag("<="): case tag("!="):
    case tag("in"): case tag("not"): case tag("is"): return kComparison;
    case tag("|"): return kBitOr;
    case tag("^"): return kBitXor;
    case tag("&"): return kBitAnd;
    case tag("<<"): case tag(">>"): return kShift;
    case tag("+"): case tag("-"): return kSum;
    case tag("*"): case tag("/"): case tag("//"): case tag("%"): case tag("@"): return kProduct;
    case tag("**"): return kExponent;
    default: return kNoPower;
  }
  // clang-format on
}

}  // namespace

bool Parser::at_expression() const {
  if (at(TokenKind::keyword)) {
    return at("None") || at("True") || at("False") || at("not") || at("lambda") || at("await") ||
           at("yield");
  }
  if (at(TokenKind::punctuation)) {
    return at("(") || at("[") || at("{") || at("-") || at("+") || at("~") || at("*") || at("...");
  }
  return at(TokenKind::name) || at(TokenKind::number) || at(TokenKind::string) ||
         at(TokenKind::format_begin);
}

/// One expression, or a tuple without parentheses. With a power, only what binds tighter.
NodeId Parser::expressions(int power) {
  Draft tuple = draft();
  const auto item = [&] { return power == kNoPower ? element() : operation(power); };
  const NodeId first = item();
  if (!at(",")) return first;
  add(tuple, first);
  while (take(",") && at_expression()) add(tuple, item());
  return finish(Kind::tuple, tuple);
}

NodeId Parser::targets() { return expressions(kComparison); }

NodeId Parser::element() {
  const std::uint32_t begin = token().begin;
  if (take("*")) return make(Kind::starred, begin, {expression()});
  if (ahead(1).tag != tag(":=")) return expression();
  const NodeId target = name();
  advance();
  return make(Kind::walrus, begin, {target, expression()});
}

NodeId Parser::expression() {
  const std::uint32_t begin = token().begin;
  if (at("lambda") || at("yield")) {
    const Descent descent(*this);
    if (take("lambda")) return make(Kind::lambda, begin, {parameters(":"), expression()});
    advance();
    take("from");
    return make(Kind::other, begin, {at_expression() ? expressions() : 0});
  }
  const NodeId value = operation(kNoPower);
  if (!take("if")) return value;
  const Descent descent(*this);
  const NodeId test = operation(kNoPower);
  expect("else");
  return make(Kind::conditional, begin, {value, test, expression()});
}

NodeId Parser::operation(int power) {
  const std::uint32_t begin = token().begin;
  NodeId left = operand(power);
  for (Power found = power_of(token().tag); found > power; found = power_of(token().tag)) {
    const Descent descent(*this);
    const Tag sign = token().tag;
    advance();
    if (sign == tag("not")) expect("in");
    if (sign == tag("is")) take("not");
    left = make(Kind::binary, begin, {left, operation(found == kExponent ? kSign : found)}, sign);
  }
  return left;
}

NodeId Parser::operand(int power) {
  const bool is_starred_target = at("*") && power == kComparison;
  if (!at("not") && !at("-") && !at("+") && !at("~") && !at("await") && !is_starred_target) {
    return postfix();
  }
  const Descent descent(*this);
  const Token sign = token();
  advance();
  if (sign.tag == tag("await")) return make(Kind::other, sign.begin, {postfix()});
  return make(is_starred_target ? Kind::starred : Kind::unary, sign.begin,
              {operation(sign.tag == tag("not") ? kNot : kSign)}, sign.tag);
}

NodeId Parser::postfix() {
  const std::uint32_t begin = token().begin;
  for (NodeId value = atom();;) {
    if (take(".")) {
      value = make(Kind::attribute, begin, {value, name()});
    } else if (take("[")) {
      value = make(Kind::subscript, begin, {value, index()});
    } else if (take("(")) {
      Draft call{begin};
      add(call, value);
      arguments(call);
      value = finish(Kind::call, call);
    } else {
      return value;
    }
  }
}

NodeId Parser::atom() {
  if (at(TokenKind::name)) return leaf(Kind::name);
  if (at(TokenKind::number)) return leaf(Kind::number);
  if (at(TokenKind::string) || at(TokenKind::format_begin)) return strings();
  if (at("None") || at("True") || at("False") || at("...")) return leaf(Kind::constant);
  if (at("(")) return display(Kind::tuple, ")");
  if (at("[")) return display(Kind::list, "]");
  if (at("{")) return display(Kind::dict, "}");
  if (!at(TokenKind::magic)) fail_expecting("a value");
  return leaf(Kind::magic);
}

NodeId Parser::strings() {
  Draft joined = draft();
  while (at(TokenKind::string) || at(TokenKind::format_begin)) {
    Draft string = draft();
    if (take(TokenKind::string)) {
      add(joined, finish(Kind::string, string));
      continue;
    }
    const Descent descent(*this);
    for (advance(); !take(TokenKind::format_end);) {
      add(string, expressions());
      if (!take(TokenKind::field_end)) fail_expecting("`}`");
    }
    add(joined, finish(Kind::formatted, string));
  }
  return joined.first == joined.last ? joined.first : finish(Kind::joined, joined);
}

/// What stands in brackets: a tuple, a list, a dict, a set, a comprehension or just a value.
NodeId Parser::display(Kind kind, Spelling closer) {
  const Descent descent(*this);
  Draft node = draft();
  const bool in_braces = kind == Kind::dict;
  bool has_comma = false;
  for (advance(); !at(closer); has_comma = true) {
    NodeId item = in_braces ? dict_item() : element();
    const bool is_entry =
        tree_.kind(item) == Kind::pair || tree_.kind(item) == Kind::double_starred;
    if (in_braces && !is_entry) kind = Kind::other;
    if (at("for") || at("async")) {
      item = comprehension(item);
      kind = Kind::other;
    }
    add(node, item);
    if (!take(",")) break;
  }
  expect(closer);
  return finish(kind == Kind::tuple && node.first != 0 && !has_comma ? Kind::group : kind, node);
}

NodeId Parser::dict_item() {
  const std::uint32_t begin = token().begin;
  if (take("**")) return make(Kind::double_starred, begin, {expression()});
  const NodeId key = element();
  return take(":") ? make(Kind::pair, begin, {key, expression()}) : key;
}

NodeId Parser::comprehension(NodeId first) {
  Draft node{tree_[first].begin};
  add(node, first);
  while (at("for") || at("async") || at("if")) {
    const std::uint32_t begin = token().begin;
    if (take("if")) {
      add(node, operation(kNoPower));
      continue;
    }
    take("async");
    expect("for");
    const NodeId target = targets();
    expect("in");
    add(node, make(Kind::for_clause, begin, {target, operation(kNoPower)}));
  }
  return finish(Kind::comprehension, node);
}

/// From after the opening bracket to after the closing one.
NodeId Parser::index() {
  const Descent descent(*this);
  Draft parts = draft();
  bool is_single = true;
  while (!take("]")) {
    if (!at(":") && !at(",")) add(parts, element());
    if (take(":") || take(",")) {
      is_single = false;
    } else if (!at("]")) {
      fail_expecting("`]`");
    }
  }
  return is_single ? parts.first : finish(Kind::other, parts);
}

/// From after the opening parenthesis to after the closing one.
void Parser::arguments(Draft& call) {
  const Descent descent(*this);
  while (!at(")")) {
    const std::uint32_t begin = token().begin;
    if (take("**")) {
      add(call, make(Kind::double_starred, begin, {expression()}));
    } else if (ahead(1).tag == tag("=")) {
      const NodeId key = name();
      advance();
      add(call, make(Kind::keyword, begin, {key, expression()}));
    } else {
      const NodeId value = element();
      add(call, at("for") || at("async") ? comprehension(value) : value);
    }
    if (!take(",")) break;
  }
  if (!take(")")) fail_expecting("`,` or `)`");
}

/// To after the closer. A parameter's operation is its `*` or `**`, if it has one.
NodeId Parser::parameters(Spelling closer) {
  Draft list = draft();
  while (!at(closer)) {
    const Token first = token();
    const bool has_sign = take("*") || take("**") || take("/");
    if (!has_sign || at(TokenKind::name)) {
      const NodeId key = name();
      const NodeId annotation = !at(closer) && take(":") ? element() : 0;
      add(list, make(Kind::parameter, first.begin, {key, annotation, take("=") ? expression() : 0},
                     has_sign ? first.tag : 0));
    }
    if (!take(",")) break;
  }
  expect(closer);
  return finish(Kind::parameters, list);
}

}  // namespace trainargs::python
