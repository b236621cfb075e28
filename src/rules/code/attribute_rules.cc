// Removed fields that Python code reads or sets on an object of arguments.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "catalog/fields.h"
#include "model/constructor.h"
#include "rules/code/arguments_home.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::NodeId;
using python::Referent;
using python::Referents;

/// A field that the newest possible version of a class has lost.
struct LostField {
  Library library;
  ReleaseSet having;
  std::string_view successor{};
  ReleaseSet having_successor{};
  std::string help{};
  bool matters = true;
  const Deprecation* deprecation = nullptr;  // of one of Transformers
};

std::optional<LostField> lost_field(ModuleSubject& code, std::string_view class_name,
                                    std::string_view name) {
  const ClassInfo* known = find_class(class_name);
  const ReleaseSet declaring = known ? versions_declaring(*known, name) : ReleaseSet();
  const std::optional<Field> field = find_field(name);
  if (!field || !declaring.empty()) {
    const ClassDeprecation* old = known ? deprecation_of(*known, name) : nullptr;
    if (field || !old || !code.has_lost(known->library, declaring)) return std::nullopt;
    return LostField{known->library,         declaring,
                     old->successor,         versions_declaring(*known, old->successor),
                     std::string(old->help), old->kind != DeprecationKind::no_effect};
  }
  if (!code.has_lost(Library::transformers, info(*field).releases)) return std::nullopt;
  const Deprecation& old = *deprecation_of(*field);
  LostField lost{.library = Library::transformers,
                 .having = info(*field).releases,
                 .help = std::string(old.help),
                 .matters = old.kind != DeprecationKind::no_effect,
                 .deprecation = &old};
  if (old.successor == *field) return lost;
  lost.help = concat("`", name_of(old.successor), "` replaced it");
  lost.having_successor = info(old.successor).releases;
  if (old.step == StepKind::rename) lost.successor = name_of(old.successor);
  return lost;
}

/// The uses of one name on objects of one class.
struct Uses {
  LostField lost;
  std::vector<NodeId> attributes{};
  Referents holders{};
};

/// The finding at the call, or the project's own class, speaks for such an object.
bool is_given_or_declared(const Referent& holder, std::string_view name) {
  const python::Object* made = holder.module->object_at(holder.node);
  const auto assigns = [&](const python::Assignment& one) { return one.entry.key == name; };
  return (holder.made == Referent::Made::called && made &&
          (find_entry(made->keywords, name) || std::ranges::any_of(made->assignments, assigns))) ||
         std::ranges::any_of(holder.lineage->own, [&](const python::ClassDefinition* own) {
           return own->members.contains(name);
         });
}

bool is_declared_in_project(ModuleSubject& code, std::string_view name) {
  const auto declares = [&](const python::Lineage& lineage) {
    return !lineage.own.empty() && lineage.own[0]->members.contains(name);
  };
  return code.project() &&
         std::ranges::any_of(code.project()->training_modules(), [&](const python::Training* one) {
           return std::ranges::any_of(one->argument_classes, declares);
         });
}

class AttributeRule {
 public:
  AttributeRule(ModuleSubject& code, std::string_view name, const Uses& uses)
      : code_(code), tree_(code.tree), name_(name), uses_(uses), lost_(uses.lost) {}

  void report(Findings& findings) {
    const NodeId first = uses_.attributes.front();
    if (!code_.unless(lost_.library, lost_.having, first)) return;
    const bool is_vague = std::ranges::any_of(uses_.holders, [](const Referent& holder) {
      return holder.made == Referent::Made::declared;
    });
    if (is_vague && is_declared_in_project(code_, name_)) return;
    look_elsewhere();
    const bool is_only_set =
        std::ranges::all_of(uses_.attributes, [&](NodeId use) { return is_set(use); });
    const bool is_ever_set =
        is_set_elsewhere_ ||
        std::ranges::any_of(uses_.attributes, [&](NodeId use) { return is_set(use); });
    const bool is_lost = is_only_set && lost_.matters && !is_read_elsewhere_;
    const bool knows_class = std::ranges::all_of(uses_.holders, [](const Referent& holder) {
      return holder.is == Referent::Is::instance && !library_class(*holder.lineage).empty() &&
             is_fully_known(*holder.lineage);
    });
    const Prediction what = is_lost ? kLostSetting : is_ever_set ? kAdvice : kCrash;
    Finding& finding =
        findings.add(code_.unless(lost_.library, lost_.having, first, what)
                         ->doubted_if(!knows_class || (is_vague && !code_.index),
                                      "the object may be of a class that has it"),
                     Rule::removed_key, name_, tree_.span(tree_.child(first, 1)),
                     concat("the attribute `", name_, "` was removed in ",
                            code_.version_that_lost(lost_.library, lost_.having),
                            is_only_set ? ", so the Trainer ignores this assignment" : ""));
    finding.with_help(lost_.successor.empty() ? lost_.help
                                              : concat("`", lost_.successor, "` replaced it"));
    if (!lost_.successor.empty()) {
      offer_rename(finding, is_ever_set && (is_read_elsewhere_ || is_set_elsewhere_));
    } else if (!is_ever_set && lost_.deprecation) {
      offer_reads(finding, *lost_.deprecation);
    }
  }

 private:
  [[nodiscard]] bool is_set(NodeId attribute) const {
    return is_target(tree_, attribute) && tree_.kind(tree_.parent(attribute)) != Kind::augmented;
  }

  void look_elsewhere() {
    if (!code_.project()) return;
    for (const Reader& reader : code_.project()->readers_of(name_, SettingOrigin::project())) {
      const bool is_here = reader.path == code_.module.path;
      if (is_here || reader.is_lookup) continue;
      (reader.is_write ? is_set_elsewhere_ : is_read_elsewhere_) = true;
    }
  }

  void offer_rename(Finding& finding, bool is_shared) {
    Rewriting fix(code_.module);
    for (const NodeId use : uses_.attributes)
      fix.add({python::replace_node(tree_, tree_.child(use, 1), std::string(lost_.successor))});
    // Where both names exist, they may hold other values.
    code_.offer(finding, fix, {lost_.library, lost_.having_successor - lost_.having},
                is_shared ? "other files use the attribute too" : "");
  }

  void offer_reads(Finding& finding, const Deprecation& old) {
    Rewriting fix(code_.module);
    // While a field is deprecated, its default is None, which the project's code never met.
    const Value& last = *default_settings(lost_.having.last())[old.field];
    const Value& usual = last.is_null() ? *default_settings(lost_.having.first())[old.field] : last;
    const std::optional<ArgumentsHome> home = ArgumentsHome::of(code_.flow, uses_.holders);
    if (old.step == StepKind::on_off) {
      for (const NodeId use : uses_.attributes) {
        fix.add({python::replace_node(tree_, use,
                                      concat("(", tree_.text_of(tree_.child(use)), ".",
                                             name_of(old.successor), " == \"", old.value, "\")"))});
      }
      return code_.offer(finding, fix, {lost_.library, lost_.having_successor - lost_.having});
    }
    if (home && !home->call()) {
      // Flags and recipes may give it, and the project's code goes on reading it.
      home->write({{name_, usual}}, "Transformers dropped this, and the project reads it", fix);
    } else if (old.successor == old.field) {
      for (const NodeId use : uses_.attributes) {
        fix.add({python::replace_node(tree_, use,
                                      concat("getattr(", tree_.text_of(tree_.child(use)), ", \"",
                                             name_, "\", ", python::python_literal(usual), ")"))});
      }
    }
    code_.offer(
        finding, fix, {lost_.library, all_versions(lost_.library) - lost_.having},
        old.successor == old.field ? "" : "the Trainer does not read a field of the project's own");
  }

  ModuleSubject& code_;
  const python::Tree& tree_;
  std::string_view name_;
  const Uses& uses_;
  const LostField& lost_;
  bool is_read_elsewhere_ = false;
  bool is_set_elsewhere_ = false;
};

bool may_be_lost(std::string_view name) {
  const std::optional<Field> field = find_field(name);
  if (field) return !has(kLatest, *field);
  return std::ranges::any_of(info(Library::trl).classes,
                             [&](const ClassInfo& known) { return deprecation_of(known, name); });
}

}  // namespace

void check_argument_attributes(ModuleSubject& code, Findings& findings) {
  const python::Tree& tree = code.tree;
  std::map<std::pair<std::string_view, std::string>, Uses> all;
  std::map<std::string_view, bool> candidates;
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    if (tree.kind(node) != Kind::attribute) continue;
    const std::string_view name = tree.text_of(tree.child(node, 1));
    const auto [candidate, is_new] = candidates.try_emplace(name);
    if (is_new) candidate->second = may_be_lost(name) && !code.subject.is_own_key(name);
    if (!candidate->second || code.module.guard_at(node) == python::Guard::deliberate) continue;
    const Referents holders = code.flow.values(code.at(tree.child(node)));
    const auto arguments = std::ranges::find_if(holders, [&](const Referent& holder) {
      return holder.is == Referent::Is::instance && holder.guard != python::Guard::deliberate &&
             !library_class(*holder.lineage).empty() && !is_given_or_declared(holder, name);
    });
    if (arguments == holders.end()) continue;
    const std::string class_name = library_class(*arguments->lineage);
    if (std::optional<LostField> lost = lost_field(code, class_name, name)) {
      Uses& uses = all.try_emplace({name, class_name}, Uses{std::move(*lost)}).first->second;
      uses.attributes.push_back(node);
      merge_into(uses.holders, holders);
    }
  }
  for (const auto& [which, uses] : all) AttributeRule(code, which.first, uses).report(findings);
}

}  // namespace trainargs
