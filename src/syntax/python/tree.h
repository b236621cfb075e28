// The syntax tree of Python code. It is as fine as the evaluator needs, and no finer.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "syntax/python/tokens.h"

namespace trainargs::python {

/// The comments list a node's children. One in brackets is `absent` where the code has none.
enum class Kind : std::uint8_t {
  absent,
  name,
  number,
  string,
  constant,        // True, False, None or ...
  joined,          // strings that stand side by side
  formatted,       // the expressions of its fields
  group,           // the expression in parentheses
  attribute,       // value, name
  subscript,       // value, index
  call,            // callee, arguments...
  keyword,         // name, value
  starred,         // value
  double_starred,  // value
  tuple,
  list,
  dict,           // pairs and double_starred
  pair,           // key, value
  unary,          // operand
  binary,         // left, right; comparisons, `and` and `or` too
  conditional,    // value, test, other value
  lambda,         // parameters, value
  comprehension,  // element, then each for_clause and test
  for_clause,     // target, iterable
  walrus,         // name, value
  magic,
  other,  // anything of which only the parts matter: a set, a slice, `await`, `assert`

  block,
  assignment,     // targets..., value
  annotated,      // target, annotation, [value]
  augmented,      // target, value
  import,         // aliases
  import_from,    // path, aliases
  alias,          // path, [name]
  path,           // a dotted name, or `*`
  branches,       // `if`: a test and a block for each branch; the test of `else` is absent
  loop,           // [target], iterable or test, block, [else]
  try_statement,  // `try`: block, other (the handlers), [else], [finally]
  handler,        // [type], [name], block
  with,           // other (a pair of value and [target] for each item), block
  match,          // subject, cases
  match_case,     // tuple (the names in the pattern), [guard], block
  function,       // other (decorators), name, parameters, [annotation], block
  parameters,
  parameter,         // name, [annotation], [default]
  class_definition,  // other (decorators), name, other (bases), block
  returns,           // [value]
  raises,
  deletion,  // targets
  global,    // names; `nonlocal` too
};

using NodeId = std::uint32_t;

struct Node {
  Kind kind = Kind::absent;
  std::uint16_t height = 0;
  std::uint32_t operation = 0;  // the Tag of a unary or binary node's operator
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  NodeId first = 0;  // child
  NodeId next = 0;   // sibling
  NodeId parent = 0;
};

/// The parts of a node come just before it in `nodes`.
struct Tree {
  class Children;

  std::string_view text;
  std::uint8_t source = 0;
  std::vector<Node> nodes{Node()};  // 0 stands for no node
  Faults faults{};

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] Kind kind(NodeId id) const { return nodes[id].kind; }
  [[nodiscard]] std::string_view text_of(NodeId id) const {
    return text.substr(nodes[id].begin, nodes[id].end - nodes[id].begin);
  }
  [[nodiscard]] Span span(NodeId id, Form form = Form::none) const {
    return span_of(nodes[id].begin, nodes[id].end, source, form);
  }
  [[nodiscard]] NodeId child(NodeId id, std::size_t index = 0) const {
    for (id = nodes[id].first; index > 0; --index) id = nodes[id].next;
    return id;
  }
  [[nodiscard]] NodeId last_child(NodeId id) const {
    for (id = nodes[id].first; nodes[id].next != 0;) id = nodes[id].next;
    return id;
  }
  [[nodiscard]] NodeId parent(NodeId id) const { return nodes[id].parent; }
  /// Whether the node is the child at `index` of a node of this kind.
  [[nodiscard]] bool is_child(NodeId id, Kind of, std::size_t index = 0) const {
    return kind(parent(id)) == of && child(parent(id), index) == id;
  }
  /// The nearest node of this kind above; 0 if there is none.
  [[nodiscard]] NodeId around(NodeId id, Kind sought) const {
    for (id = parent(id); id != 0 && kind(id) != sought;) id = parent(id);
    return id;
  }
  /// For a range-based loop, from the child at `index` on.
  [[nodiscard]] Children children(NodeId id, std::size_t index = 0) const;
};

class Tree::Children {
 public:
  Children(const Tree& tree, NodeId at) : tree_(&tree), at_(at) {}
  [[nodiscard]] Children begin() const { return *this; }
  [[nodiscard]] Children end() const { return {*tree_, 0}; }
  [[nodiscard]] bool operator==(const Children&) const = default;
  [[nodiscard]] NodeId operator*() const { return at_; }
  void operator++() { at_ = (*tree_)[at_].next; }

 private:
  const Tree* tree_;
  NodeId at_;
};

inline Tree::Children Tree::children(NodeId id, std::size_t index) const {
  return {*this, child(id, index)};
}

/// Adds the piece to the tree, and returns its block. It takes all valid Python, and notes as a
/// fault what it cannot give a shape; it is no full test of syntax. Throws ReadFailure past a
/// limit.
[[nodiscard]] NodeId parse(const Piece& piece, Tree& tree);

}  // namespace trainargs::python
