// Attributes and items.
#include <algorithm>
#include <charconv>

#include "catalog/trainers.h"
#include "project/flow/flow.h"
#include "syntax/python/shapes.h"

namespace trainargs::python {
namespace {

/// Among the parameters of a dataclass; nothing if fields of a base come first.
std::optional<std::size_t> position_of_field(const Lineage& lineage, std::string_view name) {
  const Mapping& fields = lineage.own[0]->fields;
  const Entry* field = find_entry(fields, name);
  if (!field || !lineage.own[0]->bases.empty()) return std::nullopt;
  return static_cast<std::size_t>(field - fields.data());
}

/// Where every version of the trainer takes its `args`, `self` aside.
std::optional<std::size_t> position_of_args(const TrainerInfo& trainer) {
  const int position = trainer.eras.back().args_at;
  const bool never_moved = std::ranges::all_of(
      trainer.eras, [&](const TrainerEra& era) { return era.args_at == position; });
  if (position < 0 || !never_moved) return std::nullopt;
  return static_cast<std::size_t>(position);
}

std::optional<std::size_t> after_self(std::optional<std::size_t> position) {
  return position ? std::optional(*position + 1) : std::nullopt;
}

}  // namespace

Referents Flow::member(const Referent& owner, std::string_view name) {
  using enum Referent::Is;
  if (name == "__dict__" && (owner.is == instance || owner.is == flags)) {
    Referent fields = owner;
    fields.is_dict = true;
    return {fields};
  }
  switch (owner.is) {
    case outside: {
      const std::string symbol = concat(owner.symbol, owner.symbol.ends_with('.') ? "" : ".", name);
      if (owner.module) return import_of(*owner.module, symbol);
      return {{.is = outside, .symbol = symbol}};
    }
    case module: {
      if (std::optional<Referents> found = top_level(*owner.module, name)) return *found;
      const bool is_package = last_part(owner.module->path, '/') == "__init__.py";
      const Module* inner = is_package ? find(owner.module->path, concat(".", name)) : nullptr;
      return inner ? Referents{{module, inner}} : unknown_referent();
    }
    case own_class:
    case instance: return member_of_object(owner, name);
    case loaded: return item(owner, name);  // as OmegaConf allows
    default: return unknown_referent();
  }
}

Referents Flow::member_of_object(const Referent& owner, std::string_view name) {
  const Lineage& lineage = *owner.lineage;
  if (const std::optional<Spot> method = own_method(lineage, name)) {
    const bool is_property = has_decorator(method->tree(), method->node, "property") ||
                             has_decorator(method->tree(), method->node, "cached_property");
    if (is_property) return returned_by(*method);
    return {{Referent::Is::function, method->module, method->node}};
  }
  Referents found;
  bool is_known = false;
  for (std::size_t i = 0; i < lineage.own.size(); ++i) {
    if (!lineage.own[i]->members.contains(name)) continue;
    is_known = true;
    merge_into(found, stored_in({lineage.homes[i], lineage.own[i]->node}, owner, name));
  }
  if (name == "args" && std::ranges::any_of(lineage.outside, find_trainer)) {
    is_known = true;
    merge_into(found, arguments_of_trainer(owner));
  }
  if (!is_known) return unknown_referent();
  for (Referent& one : found) one.guard = std::max(one.guard, owner.guard);
  return found;
}

/// What the body of a class and its methods assign to the name.
Referents Flow::stored_in(Spot definition, const Referent& owner, std::string_view name) {
  const Tree& tree = definition.tree();
  const NodeId body = tree.last_child(definition.node);
  const std::span<const NodeId> all = definition.module->named(name);
  Referents found;
  for (auto at = std::ranges::upper_bound(all, definition.child(1).node);
       at != all.end() && *at < definition.node; ++at) {
    const Spot parent = definition.at(tree.parent(*at));
    if (tree.is_child(*at, Kind::attribute, 1) && is_target(tree, parent.node)) {
      const auto sites = definition.module->program.definitions.reaching(parent.child().node);
      if (sites.size() == 1 && is_self(tree, tree.parent(sites[0])))
        merge_into(found, assigned_to(parent));
    } else if (parent.parent().node == body && is_target(tree, *at)) {
      const bool is_field = parent.kind() == Kind::annotated && owner.is == Referent::Is::instance;
      if (!is_field) {
        merge_into(found, assigned_to(definition.at(*at)));
        continue;
      }
      Referents given =
          owner.made == Referent::Made::called
              ? argument(spot_of(owner), name, position_of_field(*owner.lineage, name))
              : Referents();
      if (given.empty()) given = declared_by(parent.child(1), parent);
      merge_into(found, std::move(given));
    }
  }
  return found;
}

/// What the library's constructor is given as `args`, and keeps under that name.
Referents Flow::arguments_of_trainer(const Referent& trainer) {
  const Lineage& lineage = *trainer.lineage;
  const std::optional<std::size_t> position =
      position_of_args(*find_trainer(*std::ranges::find_if(lineage.outside, find_trainer)));
  std::optional<Spot> last_init;
  for (std::size_t i = 0; i < lineage.own.size(); ++i) {
    if (const NodeId init = method_of(lineage.homes[i]->tree, lineage.own[i]->node, "__init__"))
      last_init = {lineage.homes[i], init};
  }
  Referents found;
  if (last_init) {
    for (const NodeId call : super_calls_in(last_init->tree(), last_init->node))
      merge_into(found, argument(last_init->at(call), "args", position));
  } else if (trainer.is == Referent::Is::instance && trainer.made == Referent::Made::called) {
    found = argument(spot_of(trainer), "args", position);
  } else if (!lineage.own.empty()) {
    found =
        given_by(uses_of({lineage.homes[0], lineage.own[0]->node}), "args", after_self(position));
  }
  const auto is_vague = [](const Referent& one) { return one.is != Referent::Is::instance; };
  if (std::erase_if(found, is_vague) > 0 || found.empty()) {
    found.push_back({Referent::Is::instance, trainer.module, trainer.node, "",
                     lineage_of_class(
                         {.is = Referent::Is::outside, .symbol = "transformers.TrainingArguments"}),
                     Referent::Made::declared});
  }
  return found;
}

Referents Flow::subscript(const Referents& owners, Spot key) {
  const std::optional<std::string> word = literal_text(key.tree(), key.node);
  const std::string_view digits = key.text();
  std::size_t index = 0;
  if (!word && !all_digits(digits)) return unknown_referent();
  std::from_chars(digits.data(), digits.data() + digits.size(), index);
  Referents found;
  for (const Referent& owner : owners)
    merge_into(found, word ? item(owner, *word) : element(owner, index));
  return found;
}

Referents Flow::item(const Referent& owner, std::string_view key) {
  if (owner.is == Referent::Is::loaded) {
    Referent part = owner;
    part.section = dotted(owner.section, key);
    return {part};
  }
  const Spot spot = spot_of(owner);
  if (owner.is == Referent::Is::rest) {
    Referents found = given_by(uses_of(spot.parent().parent()), key, std::nullopt);
    if (owner.is_changed) merge_into(found, unknown_referent());
    return found;
  }
  if (owner.is != Referent::Is::literal) return unknown_referent();
  Referents found = owner.is_changed ? unknown_referent() : Referents();
  for (const NodeId part : spot.tree().children(spot.node)) {
    const Spot entry = spot.at(part);
    const bool has_key =
        entry.kind() == Kind::keyword
            ? entry.child().text() == key
            : entry.kind() == Kind::pair && literal_text(spot.tree(), entry.child().node) == key;
    if (has_key) merge_into(found, values(entry.child(1)));
  }
  return found;
}

Referents Flow::element(const Referent& owner, std::size_t index) {
  const Spot spot = spot_of(owner);
  if (owner.is == Referent::Is::flags && index == 0) return {owner};  // of `parse_known_args`
  if (owner.is == Referent::Is::rest) {
    return given_by(uses_of(spot.parent().parent()), "",
                    position_of(spot.tree(), spot.node) + index);
  }
  if (owner.is == Referent::Is::literal && !owner.is_changed &&
      (spot.kind() == Kind::tuple || spot.kind() == Kind::list)) {
    std::size_t at = 0;
    for (const NodeId part : spot.tree().children(spot.node)) {
      if (spot.tree().kind(part) == Kind::starred) break;
      if (at++ == index) return values(spot.at(part));
    }
  }
  if (owner.is != Referent::Is::parsed) return unknown_referent();
  Referents found;
  for (const Referent& parser : values(spot.at(receiver_of(spot.tree(), spot.node)))) {
    const std::vector<Referents> classes = classes_of_parser(parser);
    for (const Referent& one : index < classes.size() ? classes[index] : unknown_referent()) {
      std::shared_ptr<const Lineage> lineage = lineage_of_class(one);
      merge_into(found, lineage ? Referents{{Referent::Is::instance, spot.module, spot.node, "",
                                             std::move(lineage), Referent::Made::parsed,
                                             std::max(owner.guard, parser.guard)}}
                                : unknown_referent());
    }
  }
  return found;
}

}  // namespace trainargs::python
