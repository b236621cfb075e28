#include "project/index/command_functions.h"

#include "base/failure.h"
#include "project/evaluator/guards.h"
#include "syntax/python/tree.h"

namespace trainargs::python {
namespace {

/// The `main` of `fire.Fire(main)` or `typer.run(main)`.
NameSet launched_names(const Tree& tree) {
  NameSet names;
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    if (tree.kind(node) != Kind::call) continue;
    if (among({"Fire", "fire.Fire", "typer.run"}, tree.text_of(tree.child(node))))
      names.emplace(tree.text_of(tree.child(node, 1)));
  }
  return names;
}

bool is_command(const Tree& tree, NodeId function, const NameSet& launched) {
  for (const NodeId decorator : tree.children(tree.child(function))) {
    if (final_name(tree, decorator) == "command") return true;
  }
  return launched.contains(tree.text_of(tree.child(function, 1)));
}

}  // namespace

bool may_have_command_function(std::string_view text) {
  return contains(text, ".command(") || contains(text, "Fire(") || contains(text, "typer.run(");
}

NameSet command_parameters(std::string_view text) {
  Tree tree{text};
  NodeId module = 0;
  try {
    module = parse({text, span_of(0, text.size(), 0)}, tree);
  } catch (const ReadFailure&) {
    return {};
  }
  const NameSet launched = launched_names(tree);
  NameSet names;
  for (const NodeId statement : tree.children(module)) {
    if (tree.kind(statement) != Kind::function || !is_command(tree, statement, launched)) continue;
    for (const NodeId parameter : tree.children(tree.child(statement, 2)))
      names.emplace(tree.text_of(tree.child(parameter)));
  }
  return names;
}

}  // namespace trainargs::python
