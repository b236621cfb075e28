// Modules and names that a version of a library does not have.
#include "base/text.h"
#include "project/evaluator/guards.h"
#include "rules/code/import_fixes.h"
#include "rules/missing_names.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::NodeId;

bool may_fail_unnoticed(const python::Tree& tree, NodeId node) {
  for (; node != 0; node = tree.parent(node)) {
    const NodeId parent = tree.parent(node);
    if (tree.is_child(node, Kind::try_statement) &&
        survives_failed_import(tree, tree.child(parent, 1)))
      return true;
    if (tree.is_child(node, Kind::branches, 1) &&
        final_name(tree, tree.child(parent)) == "TYPE_CHECKING")
      return true;
  }
  return false;
}

/// Null if no expected version lacks the path, or the code is ready for that.
Finding* report(ModuleSubject& code, std::string_view path, const Importable& found, NodeId node,
                Findings& findings) {
  std::optional<Prediction> crash = may_fail_unnoticed(code.tree, node)
                                        ? std::nullopt
                                        : code.unless(found.library, found.versions, node);
  if (!crash) return nullptr;
  crash = crash->doubted_if(
      code.tree.kind(node) == Kind::path && code.tree.around(node, Kind::function) != 0,
      "it is imported only when the function runs");
  const Span span = code.tree.span(node);
  if (!code.has_lost(found.library, found.versions)) {
    findings.add(
        *crash, Rule::too_new_key, path, span,
        concat("`", path, "` arrives in ", title_of(found.library, found.versions.first())));
    return nullptr;
  }
  return &findings
              .add(*crash, Rule::removed_import, path, span,
                   concat("`", path, "` was removed in ",
                          code.version_that_lost(found.library, found.versions)))
              .with_help(NewPath::of(path).help());
}

/// `transformers.AdamW`: it stops at the first attribute that is lacking.
void check_attributes_of(ModuleSubject& code, NodeId node, std::string path, Findings& findings) {
  const python::Tree& tree = code.tree;
  while (tree.is_child(node, Kind::attribute) && !is_target(tree, tree.parent(node))) {
    node = tree.parent(node);
    path += concat(".", tree.text_of(tree.child(node, 1)));
    const Importable found = *find_importable(path);
    if (found.length < path.size()) return;
    if (Finding* finding = report(code, path, found, node, findings))
      return offer_attribute_fix(code, node, path, *finding);
  }
}

}  // namespace

void check_imports(ModuleSubject& code, Findings& findings) {
  const python::Tree& tree = code.tree;
  for (NodeId alias = 0; alias < tree.nodes.size(); ++alias) {
    if (tree.kind(alias) != Kind::alias) continue;
    const std::string path = path_of_alias(tree, alias);
    const std::optional<Importable> found = find_importable(path);
    if (!found) continue;
    if (Finding* finding = report(code, path, *found, tree.child(alias), findings)) {
      offer_import_fix(code, alias, *finding);
      continue;
    }
    const bool binds_package = tree.kind(tree.parent(alias)) == Kind::import &&
                               tree.kind(tree.child(alias, 1)) != Kind::name;
    if (!found->versions.contains(code.newest_of(found->library))) continue;
    for (const NodeId use : uses_of_alias(code.module, alias))
      check_attributes_of(code, use, binds_package ? path.substr(0, path.find('.')) : path,
                          findings);
  }
}

}  // namespace trainargs
