#include "syntax/python/parser.h"

#include <algorithm>

#include "base/failure.h"
#include "base/text.h"
#include "syntax/python/limits.h"

namespace trainargs::python {

Parser::Descent::Descent(Parser& parser) : parser_(parser) {
  if (++parser.depth_ <= limits::kPythonNesting) return;
  fail_limit("the depth of nesting", limits::kPythonNesting,
             span_of(parser.token().begin, parser.token().end, parser.tree_.source));
}

bool Parser::advance() {
  if (at(TokenKind::end)) fail_expecting("more");
  ++at_;
  return true;
}

void Parser::expect(Spelling spelling) {
  if (!take(spelling)) fail_expecting(concat("`", spelling.text, "`"));
}

void Parser::fail_expecting(std::string_view what) const {
  if (at(TokenKind::indent)) fail_syntax(piece_, token().begin, "this line is indented too far");
  fail_syntax(piece_, token().begin, concat(what, " should stand here"));
}

void Parser::add(Draft& parent, NodeId child) {
  if (child == 0) {
    child = static_cast<NodeId>(tree_.nodes.size());
    tree_.nodes.emplace_back();
  }
  (parent.last == 0 ? parent.first : tree_.nodes[parent.last].next) = child;
  parent.last = child;
  parent.height = std::max(parent.height, tree_[child].height);
}

NodeId Parser::finish(Kind kind, const Draft& node, Tag operation) {
  const std::uint32_t end = at_ == 0 ? node.begin : std::max(node.begin, tokens_[at_ - 1].end);
  if (node.height >= limits::kPythonChain) {
    fail_limit("the length of this chain of operations", limits::kPythonChain,
               span_of(node.begin, end, tree_.source));
  }
  tree_.nodes.push_back({kind, static_cast<std::uint16_t>(node.height + 1),
                         static_cast<std::uint32_t>(operation), node.begin, end, node.first});
  const auto id = static_cast<NodeId>(tree_.nodes.size() - 1);
  for (const NodeId child : tree_.children(id)) tree_.nodes[child].parent = id;
  return id;
}

NodeId Parser::make(Kind kind, std::uint32_t begin, std::initializer_list<NodeId> children,
                    Tag operation) {
  Draft node{begin};
  for (const NodeId child : children) add(node, child);
  return finish(kind, node, operation);
}

NodeId Parser::leaf(Kind kind) {
  const Draft node = draft();
  advance();
  return finish(kind, node);
}

NodeId Parser::name() {
  if (!at(TokenKind::name)) fail_expecting("a name");
  return leaf(Kind::name);
}

NodeId parse(const Piece& piece, Tree& tree) {
  constexpr std::size_t kUsualBytesPerNode = 5;
  tree.nodes.reserve(tree.text.size() / kUsualBytesPerNode);
  return Parser(piece, tree).module();
}

}  // namespace trainargs::python
