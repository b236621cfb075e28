#include "rules/code/trainer_keywords.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/fields.h"
#include "model/classes/meanings.h"
#include "model/classes/subclass.h"
#include "model/constructor.h"
#include "rules/code/arguments_home.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::NodeId;

/// Whether the expression means the same at the other place: its names were bound before that, in
/// a scope that it sees.
bool is_portable(const python::Module& module, NodeId expression, python::Spot to) {
  const python::Tree& tree = module.tree;
  const auto is_within = [&](NodeId inner, NodeId outer) {
    return tree[outer].begin <= tree[inner].begin && tree[inner].end <= tree[outer].end;
  };
  if (tree.kind(expression) == Kind::call) return false;
  if (tree.kind(expression) == Kind::name) {
    return to.module == &module &&
           std::ranges::all_of(module.program.definitions.reaching(expression), [&](NodeId site) {
             const NodeId scope = tree.around(site, Kind::function);
             return site != 0 && tree[site].end < tree[statement_of(tree, to.node)].begin &&
                    (scope == 0 || is_within(to.node, scope));
           });
  }
  for (const NodeId part : tree.children(expression)) {
    if (!tree.is_child(part, Kind::attribute, 1) && !is_portable(module, part, to)) return false;
  }
  return true;
}

/// The stock defaults that the class of TRL would change.
Mapping stock_defaults(const ModuleSubject& code, const ClassInfo& config,
                       const ArgumentsHome& home) {
  const Release release = code.newest_of(Library::transformers);
  const Subclass subclass(
      config, Stack().set(config.library, ReleaseSet::of(code.newest_of(config.library))));
  const Lookup nothing_given = [](std::string_view) -> const Value* { return nullptr; };
  Mapping kept;
  for (const Field field : fields_of(release)) {
    const std::optional<Value> own = meant_default(subclass, name_of(field), nothing_given);
    const Value& stock = *default_settings(release)[field];
    const Deprecation* old = deprecation_of(field);
    const bool is_switch = era_of(field, release).flag <= FlagKind::boolean;
    if (own && *own != stock && !home.sets(name_of(old ? old->successor : field)))
      kept.push_back({field, is_switch && stock.is_null() ? Value(false) : stock});
  }
  return kept;
}

}  // namespace

void offer_move_to_config(const Subject& subject, const ClassInfo& config,
                          const std::vector<MovedKeyword>& keywords, Finding& finding) {
  ModuleSubject code(subject);
  const python::Tree& tree = code.tree;
  const Code& trainer = *subject.config().code;
  NodeId given = keyword_value(tree, trainer.call, "args");
  // By position, they follow the model or the two models.
  for (const NodeId argument : tree.children(trainer.call, 2)) {
    if (given == 0 && tree.kind(argument) == Kind::name &&
        ArgumentsHome::of(code.flow, code.flow.values(code.at(argument))))
      given = argument;
  }
  const std::optional<ArgumentsHome> home =
      given == 0 ? std::nullopt : ArgumentsHome::of(code.flow, code.flow.values(code.at(given)));
  if (!home) return;
  const std::string class_name = library_class(home->lineage());
  const bool is_stock = class_name.ends_with(".TrainingArguments");
  if (!is_stock && find_class(class_name) != &config) return;

  Rewriting fix(code.module);
  FixNeeds needs{config.library, config.versions};
  python::Lines in_call;
  python::Lines assignments;
  std::string_view caveat;
  for (const auto& [keyword, field] : keywords) {
    const NodeId value = keyword_value(tree, trainer.call, keyword);
    if (value == 0) return;  // it stands in a dict
    fix.add(python::remove_element(tree, tree.parent(value)));
    needs.versions = needs.versions & versions_declaring(config, field);
    const std::string target = concat(tree.text_of(given), ".", field);
    if (among({"None", target}, tree.text_of(value))) continue;
    const ClassField* row = row_of(config, field, code.newest_of(config.library));
    if (home->call() && !home->sets(field) &&
        (home->call() == code.at(given) || is_portable(code.module, value, *home->call()))) {
      in_call.push_back(concat(field, "=", tree.text_of(value)));
    } else if (tree.kind(given) != Kind::call && row->computed != Computed::rewritten) {
      assignments.push_back(concat(target, " = ", tree.text_of(value)));
    } else if (tree.kind(given) == Kind::name) {
      // Only the constructor puts such a value into its final form.
      assignments.insert(assignments.begin(),
                         concat(tree.text_of(given), " = ",
                                fix.import(code.at(trainer.call), "dataclasses", "replace"), "(",
                                tree.text_of(given), ", ", field, "=", tree.text_of(value), ")"));
      caveat = "the fix constructs the arguments a second time";
    } else {
      return;
    }
  }
  if (!assignments.empty())
    fix.add(python::insert_before(tree, statement_of(tree, trainer.call), assignments));
  if (is_stock || !in_call.empty()) {
    home->write(is_stock ? stock_defaults(code, config, *home) : Mapping(),
                "As with TrainingArguments", fix, is_stock ? &config : nullptr, in_call);
  }
  code.offer(finding, fix, needs, caveat);
}

}  // namespace trainargs
