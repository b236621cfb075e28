// What code uses of a trainer, an Accelerator, a LoraConfig or a BitsAndBytesConfig.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.h"
#include "catalog/successors.h"
#include "catalog/trainers.h"
#include "rules/code/library_members.h"
#include "rules/code/module_subject.h"
#include "rules/missing_names.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::Lineage;
using python::NodeId;

constexpr std::string_view kOtherBase = "another base of the class may have it";

/// The class of the object, or for `super()` the bases of the class around. Null if it is not
/// known.
std::shared_ptr<const Lineage> class_of(ModuleSubject& code, NodeId owner) {
  const python::Tree& tree = code.tree;
  if (tree.kind(owner) == Kind::call && final_name(tree, owner) == "super") {
    const auto& classes = code.module.program.classes;
    const auto around = std::ranges::find(classes, tree.around(owner, Kind::class_definition),
                                          &python::ClassDefinition::node);
    if (around == classes.end()) return nullptr;
    Lineage lineage =
        python::lineage_of(python::class_symbol(static_cast<std::size_t>(around - classes.begin())),
                           code.module, code.index);
    lineage.own.erase(lineage.own.begin());
    lineage.homes.erase(lineage.homes.begin());
    return std::make_shared<const Lineage>(std::move(lineage));
  }
  const python::Referents holders = code.flow.values(code.at(owner));
  const bool is_one = !holders.empty() && std::ranges::all_of(holders, [&](const auto& holder) {
    return holder.is == python::Referent::Is::instance && holder.lineage == holders[0].lineage &&
           holder.guard != python::Guard::deliberate;
  });
  return is_one ? holders[0].lineage : nullptr;
}

/// Whether the project gives its objects the attribute itself, as in `trainer.tokenizer = ...`.
bool is_set_in_module(const python::Module& module, std::string_view name) {
  return std::ranges::any_of(module.named(name), [&](NodeId node) {
    return module.tree.is_child(node, Kind::attribute, 1) &&
           is_target(module.tree, module.tree.parent(node));
  });
}

void offer_successor(ModuleSubject& code, const LibraryMember& lost, std::string_view name,
                     const std::vector<NodeId>& uses, Finding& finding) {
  const Successor* successor = find_successor(concat(lost.class_name, ".", name));
  if (!successor && lost.library == Library::transformers)
    successor = find_successor(concat("transformers.Trainer.", name));
  if (!successor) {
    finding.with_help("nothing took its place; see what the newest Trainer does there");
    return;
  }
  const ApiMember* next = find_member(lost.class_name, successor->to);
  finding.with_help(successor->to.empty() ? std::string(successor->help)
                                          : concat("`", successor->to, "` replaced it"));
  if (successor->to.empty() ? successor->value.empty() : !next) return;
  Rewriting fix(code.module);
  for (const NodeId use : uses) {
    fix.add({successor->to.empty()
                 ? python::replace_node(code.tree, use,
                                        concat("getattr(", code.tree.text_of(code.tree.child(use)),
                                               ", \"", name, "\", ", successor->value, ")"))
                 : python::replace_node(code.tree, code.tree.child(use, 1),
                                        std::string(successor->to))});
  }
  code.offer(finding, fix,
             {lost.library, successor->to.empty() ? all_versions(lost.library) : next->versions()});
}

/// An override hands on a parameter that the library has dropped, as in
/// `super()._save_checkpoint(model, trial, metrics)`.
void offer_shorter_call(ModuleSubject& code, NodeId call, const LibraryMember& method,
                        const Signature& now, Finding& finding) {
  const python::Tree& tree = code.tree;
  const NodeId function = tree.around(call, Kind::function);
  const NodeId last = tree.last_child(call);
  const std::string_view name =
      tree.text_of(tree.kind(last) == Kind::keyword ? tree.child(last, 1) : last);
  if (function == 0 || tree.text_of(tree.child(function, 1)) != final_name(tree, call) ||
      now.find(name))
    return;
  const Signature own = signature_of_method(tree, function);
  CallShape shorter = shape_of_call(tree, call);
  if (!own.find(name) || !own.find(name)->has_default) return;
  if (tree.kind(last) == Kind::keyword) {
    shorter.keywords.pop_back();
  } else {
    --shorter.positional;
  }
  Rewriting fix(code.module);
  fix.add(python::remove_element(tree, last));
  code.offer(finding, fix,
             {method.library, versions_taking(method, shorter) -
                                  versions_taking(method, shape_of_call(tree, call))});
}

void check_call(ModuleSubject& code, NodeId call, const LibraryMember& method, bool is_sure,
                Findings& findings) {
  const CallShape shape = shape_of_call(code.tree, call);
  const ReleaseSet taking = versions_taking(method, shape);
  const MemberEra* era = method.member->in(code.newest_of(method.library));
  // A call that no version takes is of another method than we think.
  if (!era || (taking & method.member->versions()).empty()) return;
  const std::optional<Prediction> crash = code.unless(method.library, taking, call);
  if (!crash) return;
  const ReleaseSet refusing = code.versions(method.library).expected - taking;
  const Signature signature = Signature::parse(method.member->in(refusing.last())->signature);
  const auto refused = std::ranges::find_if_not(
      shape.keywords, [&](std::string_view keyword) { return signature.takes(keyword); });
  const bool is_keyword = refused != shape.keywords.end();
  const NodeId place =
      is_keyword ? code.tree.child(code.tree.parent(keyword_value(code.tree, call, *refused)))
                 : name_of_callee(code.tree, call);
  const bool is_old = code.has_lost(method.library, taking & method.member->versions());
  Finding& finding = findings.add(
      crash->doubted_if(!is_sure, kOtherBase), is_old ? Rule::removed_key : Rule::too_new_key,
      code.tree.text_of(place), code.tree.span(place),
      concat("in ", title_of(method.library, refusing.last()), ", `", final_name(code.tree, call),
             "` ", signature.refusal_of(shape)));
  const Successor* successor =
      is_keyword ? find_successor(concat(method.class_name, ".", *refused)) : nullptr;
  if (!successor) {
    if (!is_keyword) finding.with_help(concat("it takes `(", signature.spelled(), ")`"));
    offer_shorter_call(code, call, method, signature, finding);
  } else if (successor->to.empty()) {
    finding.with_help(std::string(successor->help));
  } else {
    Rewriting fix(code.module);
    fix.add({python::replace_node(code.tree, place, std::string(successor->to))});
    code.offer(finding.with_help(concat("it is now called `", successor->to, "`")), fix,
               {method.library, versions_taking(method, {0, {successor->to}, true})});
  }
}

/// The keywords of a trainer have rules of their own.
void check_constructors(ModuleSubject& code, Findings& findings) {
  for (const python::Object& object : code.module.program.objects) {
    if (object.origin != python::Object::Origin::call || find_trainer(object.class_name)) continue;
    for (const LibraryMember& init : library_members({{}, {object.class_name}}, "__init__"))
      check_call(code, object.node, init, true, findings);
  }
}

/// Whether some class has lost a member of this name, or has changed it.
bool has_history(std::string_view name, bool is_called) {
  static const std::unordered_map<std::string_view, bool> kWasLost = [] {
    std::unordered_map<std::string_view, bool> names;
    for (const ApiMember& member : kApiMembers) {
      const bool is_lost = !member.versions().contains(newest(*api_library(member.name)));
      if (is_lost || member.eras.size() > 1) names[last_part(member.name, '.')] |= is_lost;
    }
    return names;
  }();
  const auto found = kWasLost.find(name);
  return found != kWasLost.end() && (found->second || is_called) && !name.starts_with("__");
}

}  // namespace

void check_members(ModuleSubject& code, Findings& findings) {
  check_constructors(code, findings);
  const python::Tree& tree = code.tree;
  struct Lost {
    LibraryMember member;
    bool is_sure;
    std::vector<NodeId> uses{};
  };
  std::map<std::pair<std::string_view, std::string>, Lost> all_lost;
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    if (tree.kind(node) != Kind::attribute) continue;
    const std::string_view name = tree.text_of(tree.child(node, 1));
    if (!has_history(name, tree.is_child(node, Kind::call)) ||
        code.module.guard_at(node) == python::Guard::deliberate)
      continue;
    const std::shared_ptr<const Lineage> lineage = class_of(code, tree.child(node));
    const auto declares = [&](const python::ClassDefinition* own) {
      return own->members.contains(name);
    };
    if (!lineage || std::ranges::any_of(lineage->own, declares)) continue;
    const std::vector<LibraryMember> members = library_members(*lineage, name);
    const auto present = std::ranges::find_if(members, [&](const LibraryMember& one) {
      return one.member->in(code.newest_of(one.library));
    });
    if (present != members.end()) {
      if (tree.is_child(node, Kind::call))
        check_call(code, tree.parent(node), *present, is_fully_known(*lineage), findings);
    } else if (!members.empty() && !is_set_in_module(code.module, name)) {
      const Lost lost{members.back(), is_fully_known(*lineage)};
      all_lost.try_emplace({name, lost.member.class_name}, lost).first->second.uses.push_back(node);
    }
  }
  for (const auto& [which, lost] : all_lost) {
    const auto& [library, class_name, member] = lost.member;
    const std::optional<Prediction> crash = code.unless(library, member->versions(), lost.uses[0]);
    const bool has_class = find_member(class_name, "")->in(code.newest_of(library)) != nullptr;
    if (!crash || !has_class || !code.has_lost(library, member->versions())) continue;
    offer_successor(
        code, lost.member, which.first, lost.uses,
        findings.add(crash->doubted_if(!lost.is_sure, kOtherBase), Rule::removed_key, which.first,
                     tree.span(tree.child(lost.uses[0], 1)),
                     concat("`", last_part(class_name, '.'), ".", which.first, "` was removed in ",
                            code.version_that_lost(library, member->versions()))));
  }
}

}  // namespace trainargs
