// `report_to=None`, which once meant every installed tracker, and now names one called None.
#include "base/text.h"
#include "catalog/releases.h"
#include "rules/code/module_subject.h"
#include "rules/rules.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::NodeId;

constexpr std::string_view kTrackersHelp =
    R"(it meant "all", every tracker that is installed; "none" switches them off)";

std::string message_for(Release release) {
  return concat("Transformers ", name_of(release), " refuses a `report_to` of None");
}

/// Each `None` that the expression may be, through branches and variables.
void find_nones(const python::Module& module, NodeId node, int hops, std::vector<NodeId>& found) {
  const python::Tree& tree = module.tree;
  if (tree.text_of(node) == "None") found.push_back(node);
  if (tree.kind(node) == Kind::group || tree.kind(node) == Kind::conditional)
    find_nones(module, tree.child(node), hops, found);
  if (tree.kind(node) == Kind::conditional) find_nones(module, tree.child(node, 2), hops, found);
  if (tree.kind(node) != Kind::name || hops == 0) return;
  const std::span<const NodeId> sites = module.program.definitions.reaching(node);
  // Code that uses the variable elsewhere may test it for None.
  if (module.named(tree.text_of(node)).size() >
      sites.size() + 1 + (tree.text_of(node) == "report_to" ? 1 : 0))
    return;
  for (const NodeId site : sites) {
    if (tree.kind(tree.parent(site)) == Kind::assignment)
      find_nones(module, tree.last_child(tree.parent(site)), hops - 1, found);
  }
}

}  // namespace

void check_null_trackers(const Subject& subject, Findings& findings) {
  const Entry* entry = subject.written(Field::report_to);
  if (!entry || !entry->value.is_null() || subject.config().is_snapshot ||
      subject.behaves(Behaviour::null_trackers_are_all) || subject.is_assigned(entry->key)) {
    return;
  }
  findings
      .add(kCrash.of_type(), Rule::wrong_type, entry->key, entry->value.span(),
           message_for(subject.release()))
      .with_help(std::string(kTrackersHelp))
      .with_fix(replace_value(entry->value, "all"));
}

void check_trackers_in_branches(ModuleSubject& code, Findings& findings) {
  for (const python::Object& object : code.module.program.objects) {
    const Entry* entry = find_entry(object.keywords, "report_to");
    const NodeId value = entry ? keyword_value(code.tree, object.node, "report_to") : 0;
    if (value == 0 || !entry->value.unknown() ||
        library_class(python::lineage_of(object.class_name, code.module, code.index)).empty()) {
      continue;
    }
    std::vector<NodeId> nones;
    find_nones(code.module, value, 2, nones);
    for (const NodeId none : nones) {
      const std::optional<Prediction> crash = code.unless(
          Library::transformers, releases_that(Behaviour::null_trackers_are_all), object.node);
      if (!crash) continue;
      Rewriting fix(code.module);
      fix.add({python::replace_node(code.tree, none, "\"all\"")});
      code.offer(findings
                     .add(*crash, Rule::wrong_type, "report_to", code.tree.span(none),
                          message_for(code.newest_of(Library::transformers)))
                     .with_help(std::string(kTrackersHelp)),
                 fix, {Library::transformers, releases_with_choice(Field::report_to, "all")});
    }
  }
}

}  // namespace trainargs
