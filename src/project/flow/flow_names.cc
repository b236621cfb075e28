// Names, assignments and imports.
#include <algorithm>

#include "project/flow/flow.h"
#include "syntax/python/shapes.h"

namespace trainargs::python {
namespace {

bool is_container(const Referent& one) {
  return one.is == Referent::Is::literal || one.is == Referent::Is::loaded ||
         one.is == Referent::Is::rest;
}

/// Whether this use of a name adds to its list or dict, or takes from it.
bool changes_in_place(const Tree& tree, NodeId use) {
  NodeId whole = use;
  while (tree.is_child(whole, Kind::subscript) || tree.is_child(whole, Kind::attribute))
    whole = tree.parent(whole);
  if (tree.is_child(whole, Kind::call)) {
    return among(
        {"append", "extend", "insert", "pop", "popitem", "remove", "update", "clear", "setdefault"},
        final_name(tree, whole));
  }
  return whole != use && is_target(tree, whole);
}

}  // namespace

Referents Flow::name(Spot use) {
  const std::span<const NodeId> sites = use.module->program.definitions.reaching(use.node);
  if (sites.empty()) {
    return starred(*use.module, use.text())
        .value_or(
            Referents{{.is = Referent::Is::outside, .symbol = concat("builtins.", use.text())}});
  }
  Referents found;
  for (const NodeId site : sites) merge_into(found, bound_at(use.at(site)));
  return found;
}

Referents Flow::bound_at(Spot site) {
  if (site.node == 0) return unknown_referent();
  const Spot binder = site.parent();
  switch (binder.kind()) {
    case Kind::alias: return imported(binder);
    case Kind::function: return {{Referent::Is::function, site.module, binder.node}};
    case Kind::class_definition: {
      const std::vector<ClassDefinition>& classes = site.module->program.classes;
      const auto definition = std::ranges::find(classes, binder.node, &ClassDefinition::node);
      if (definition == classes.end()) return unknown_referent();
      const auto index = static_cast<std::size_t>(definition - classes.begin());
      return {{Referent::Is::own_class, site.module, binder.node, "",
               lineage(*site.module, class_symbol(index))}};
    }
    default: break;
  }
  Referents found = binder.kind() == Kind::parameter ? parameter(binder) : assigned_to(site);
  if (std::ranges::any_of(found, is_container) && is_changed(site)) {
    for (Referent& one : found) one.is_changed = is_container(one);
  }
  return found;
}

Referents Flow::assigned_to(Spot target) {
  const Tree& tree = target.tree();
  const Spot binder = target.parent();
  switch (binder.kind()) {
    case Kind::assignment: return values(binder.at(tree.last_child(binder.node)));
    case Kind::annotated: return values(binder.child(2));
    case Kind::walrus: return values(binder.child(1));
    case Kind::pair: return values(binder.child());  // `with open(path) as file`
    case Kind::group: return assigned_to(binder);
    case Kind::tuple:
    case Kind::list: break;
    default: return unknown_referent();
  }
  const std::size_t index = position_of(tree, target.node);
  for (std::size_t before = 0; before < index; ++before) {
    if (binder.child(before).kind() == Kind::starred) return unknown_referent();
  }
  Referents found;
  for (const Referent& whole : assigned_to(binder)) merge_into(found, element(whole, index));
  return found;
}

Referents Flow::import_of(const Module& from, std::string_view name) {
  if (const Module* module = find(from.path, name)) return {{Referent::Is::module, module}};
  // It may be a folder without an `__init__.py`, so its members are sought from the same place.
  return {{Referent::Is::outside, &from, 0, std::string(name)}};
}

Referents Flow::imported(Spot alias) {
  const std::string_view path = alias.child().text();
  const Spot statement = alias.parent();
  if (statement.kind() == Kind::import) {
    const bool is_renamed = alias.child(1).kind() == Kind::name;
    return import_of(*alias.module, is_renamed ? path : path.substr(0, path.find('.')));
  }
  // Modules may import a name from each other.
  if (!open_.insert(alias).second) return {};
  Referents found = member(import_of(*alias.module, statement.child().text())[0], path);
  open_.erase(alias);
  return found;
}

std::optional<Referents> Flow::top_level(const Module& module, std::string_view name) {
  const std::span<const NodeId> sites = module.program.definitions.top_level(name);
  if (sites.empty()) return starred(module, name);
  Referents found;
  for (const NodeId site : sites) merge_into(found, bound_at({&module, site}));
  return found.empty() ? std::nullopt : std::optional(std::move(found));
}

std::optional<Referents> Flow::starred(const Module& module, std::string_view name) {
  const std::vector<std::string>& stars = module.program.star_imports;
  if (stars.empty() || !open_.insert({&module, 0}).second) return std::nullopt;
  std::optional<Referents> found;
  Referents in_libraries;
  for (auto star = stars.rbegin(); star != stars.rend() && !found; ++star) {
    if (const Module* other = find(module.path, *star)) {
      found = top_level(*other, name);
    } else if (names_a_class(name)) {
      in_libraries.push_back({.is = Referent::Is::outside, .symbol = concat(*star, ".", name)});
    }
  }
  open_.erase({&module, 0});
  if (!found && !in_libraries.empty()) return in_libraries;
  return found;
}

bool Flow::is_changed(Spot site) {
  const auto [entry, is_new] = changed_sites_.try_emplace({site.module, site.text()});
  for (const NodeId use : is_new ? site.module->named(site.text()) : std::span<const NodeId>()) {
    if (!changes_in_place(site.tree(), use) && !changes_argument(site.at(use))) continue;
    const std::span<const NodeId> sites = site.module->program.definitions.reaching(use);
    entry->second.insert(sites.begin(), sites.end());
  }
  return entry->second.contains(site.node);
}

/// Whether the name is given to a function of the project that changes it.
bool Flow::changes_argument(Spot use) {
  const bool is_keyword = use.tree().is_child(use.node, Kind::keyword, 1);
  const Spot call = is_keyword ? use.parent().parent() : use.parent();
  if (call.kind() != Kind::call || call.child() == use) return false;
  return std::ranges::any_of(values(call.child()), [&](const Referent& callee) {
    if (callee.is != Referent::Is::function) return false;
    const Tree& tree = callee.module->tree;
    std::size_t position = class_of_method(tree, callee.node) != 0 ? 0 : 1;
    for (const NodeId one : tree.children(tree.child(callee.node, 2))) {
      const Spot name{callee.module, tree.child(one)};
      if (is_keyword ? name.text() == use.parent().child().text() : call.child(position++) == use)
        return is_changed(name);
    }
    return false;
  });
}

}  // namespace trainargs::python
