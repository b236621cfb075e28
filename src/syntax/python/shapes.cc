#include "syntax/python/shapes.h"

#include "syntax/python/literals.h"

namespace trainargs::python {

std::string_view final_name(const Tree& tree, NodeId expression) {
  if (tree.kind(expression) == Kind::call) expression = tree.child(expression);
  if (tree.kind(expression) == Kind::attribute) expression = tree.child(expression, 1);
  return tree.kind(expression) == Kind::name ? tree.text_of(expression) : "";
}

NodeId name_of_callee(const Tree& tree, NodeId call) {
  const NodeId callee = tree.child(call);
  return tree.kind(callee) == Kind::attribute ? tree.child(callee, 1) : callee;
}

NodeId receiver_of(const Tree& tree, NodeId call) {
  const NodeId callee = tree.child(call);
  return tree.kind(call) == Kind::call && tree.kind(callee) == Kind::attribute ? tree.child(callee)
                                                                               : 0;
}

NodeId keyword_value(const Tree& tree, NodeId call, std::string_view name) {
  for (const NodeId argument : tree.children(call, 1)) {
    if (tree.kind(argument) == Kind::keyword && tree.text_of(tree.child(argument)) == name)
      return tree.child(argument, 1);
  }
  return 0;
}

std::size_t position_of(const Tree& tree, NodeId node) {
  std::size_t position = 0;
  for (NodeId at = tree.child(tree.parent(node)); at != 0 && at != node; at = tree[at].next)
    ++position;
  return position;
}

std::optional<std::string> literal_text(const Tree& tree, NodeId node) {
  if (tree.kind(node) != Kind::string) return std::nullopt;
  const std::optional<Value> value = string_value(tree.text_of(node));
  return value ? std::optional(std::string(value->text())) : std::nullopt;
}

bool is_target(const Tree& tree, NodeId expression) {
  const NodeId parent = tree.parent(expression);
  switch (tree.kind(parent)) {
    case Kind::assignment: return tree[expression].next != 0;
    case Kind::annotated:
    case Kind::augmented: return tree.child(parent) == expression;
    case Kind::deletion: return true;
    case Kind::tuple:
    case Kind::list:
    case Kind::group:
    case Kind::starred: return is_target(tree, parent);
    default: return false;
  }
}

bool has_decorator(const Tree& tree, NodeId definition, std::string_view name) {
  for (const NodeId decorator : tree.children(tree.child(definition))) {
    if (final_name(tree, decorator) == name) return true;
  }
  return false;
}

NodeId class_of_method(const Tree& tree, NodeId function) {
  const NodeId owner = tree.parent(tree.parent(function));
  return tree.kind(function) == Kind::function && tree.kind(owner) == Kind::class_definition ? owner
                                                                                             : 0;
}

NodeId method_of(const Tree& tree, NodeId class_definition, std::string_view name) {
  NodeId last = 0;
  for (const NodeId member : tree.children(tree.last_child(class_definition))) {
    if (tree.kind(member) == Kind::function && tree.text_of(tree.child(member, 1)) == name)
      last = member;
  }
  return last;
}

bool is_self(const Tree& tree, NodeId parameter) {
  const NodeId function = tree.parent(tree.parent(parameter));
  return tree.is_child(parameter, Kind::parameters) && tree[parameter].operation == 0 &&
         class_of_method(tree, function) != 0 && !has_decorator(tree, function, "staticmethod") &&
         !has_decorator(tree, function, "classmethod");
}

std::vector<NodeId> super_calls_in(const Tree& tree, NodeId function, std::string_view name) {
  std::vector<NodeId> calls;
  for (NodeId node = tree.child(function, 1); node < function; ++node) {
    if (tree.kind(node) == Kind::call && final_name(tree, node) == name &&
        final_name(tree, receiver_of(tree, node)) == "super")
      calls.push_back(node);
  }
  return calls;
}

}  // namespace trainargs::python
