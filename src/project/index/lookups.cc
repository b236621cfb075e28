#include "project/index/lookups.h"

#include "base/failure.h"
#include "project/evaluator/guards.h"
#include "syntax/python/literals.h"
#include "syntax/python/tree.h"

namespace trainargs::python {
namespace {

struct Lookup {
  NodeId holder = 0;
  NodeId name = 0;
};

Lookup lookup_at(const Tree& tree, NodeId node) {
  const Kind kind = tree.kind(node);
  if (kind == Kind::attribute || kind == Kind::subscript)
    return {tree.child(node), tree.child(node, 1)};
  if (kind != Kind::call) return {};
  const std::string_view callee = final_name(tree, node);
  if (callee == "getattr") return {tree.child(node, 1), tree.child(node, 2)};
  if (among({"get", "pop"}, callee)) return {tree.child(tree.child(node)), tree.child(node, 1)};
  return {};
}

}  // namespace

NameSet names_looked_up(std::string_view text,
                        const std::function<bool(std::string_view)>& is_arguments) {
  Tree tree{text};
  try {
    static_cast<void>(parse({text, span_of(0, text.size(), 0)}, tree));
  } catch (const ReadFailure&) {
    return {};
  }
  const auto makes_arguments = [&](NodeId node) {
    return tree.kind(node) == Kind::call && is_arguments(final_name(tree, node));
  };
  bool makes_any = false;
  NameSet made;
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    makes_any = makes_any || makes_arguments(node);
    if (tree.kind(node) == Kind::assignment && makes_arguments(tree.last_child(node)))
      made.emplace(tree.text_of(tree.child(node)));
  }
  NameSet names;
  for (NodeId node = 0; makes_any && node < tree.nodes.size(); ++node) {
    const auto [holder, name] = lookup_at(tree, node);
    if (name == 0 || made.contains(tree.text_of(holder))) continue;
    if (tree.kind(node) == Kind::attribute) {
      names.emplace(tree.text_of(name));
    } else if (tree.kind(name) == Kind::string) {
      if (const std::optional<Value> key = string_value(tree.text_of(name)))
        names.emplace(key->text());
    }
  }
  return names;
}

}  // namespace trainargs::python
