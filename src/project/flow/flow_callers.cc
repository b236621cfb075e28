// Parameters, and the calls that fill them.
#include <algorithm>

#include "project/flow/flow.h"
#include "syntax/python/shapes.h"

namespace trainargs::python {
namespace {

bool is_unknown(const Referent& one) { return one.is == Referent::Is::unknown; }

/// Whether a class is only named here: as a type, or for one of its members.
bool only_names_class(const Tree& tree, NodeId expression) {
  const NodeId parent = tree.parent(expression);
  switch (tree.kind(parent)) {
    case Kind::attribute:
    case Kind::function: return true;
    case Kind::parameter:
    case Kind::annotated: return tree.child(parent, 1) == expression;
    case Kind::call: return among({"super", "isinstance", "issubclass"}, final_name(tree, parent));
    case Kind::subscript:
    case Kind::binary:
    case Kind::tuple: return only_names_class(tree, parent);
    default: return false;
  }
}

/// Whether only the project's own calls can reach the function.
bool is_called_by_name_alone(Spot function) {
  const Tree& tree = function.tree();
  for (const NodeId decorator : tree.children(function.child().node)) {
    if (!among({"staticmethod", "classmethod"}, final_name(tree, decorator))) return false;
  }
  const NodeId owner = class_of_method(tree, function.node);
  if (owner == 0) return true;
  // A base class, or Python itself, may call a method.
  return tree.child(tree.child(owner, 2)) == 0 && !function.child(1).text().starts_with("__");
}

}  // namespace

/// Every `self.args` of a file leads to the same few parameters, so their values are kept. Within
/// the tracing of another, a value may be cut short by a circle, and is not.
Referents Flow::parameter(Spot parameter) {
  if (const auto known = parameters_.find(parameter); known != parameters_.end())
    return known->second;
  ++open_parameters_;
  Referents found = traced_parameter(parameter);
  if (--open_parameters_ == 0 && searches_ == 0) parameters_.emplace(parameter, found);
  return found;
}

Referents Flow::traced_parameter(Spot parameter) {
  const Tree& tree = parameter.tree();
  const Spot function = parameter.parent().parent();
  if (function.kind() != Kind::function) return unknown_referent();
  if (tree[parameter.node].operation != 0)
    return {{Referent::Is::rest, parameter.module, parameter.node}};
  const std::size_t position = position_of(tree, parameter.node);
  const NodeId owner = class_of_method(tree, function.node);
  if (owner != 0 && position == 0 && !has_decorator(tree, function.node, "staticmethod")) {
    Referents found = bound_at(function.at(owner).child(1));
    if (!is_self(tree, parameter.node) || !found[0].lineage) return found;
    return {{Referent::Is::instance, parameter.module, parameter.node, "", found[0].lineage,
             Referent::Made::declared}};
  }
  for (const NodeId decorator : tree.children(function.child().node)) {
    if (calls(function.at(decorator), "hydra.main"))
      return {{Referent::Is::loaded, parameter.module, decorator}};
  }
  Referents found = given_by(uses_of(function), parameter.child().text(), position);
  if (parameter.child(2).kind() != Kind::absent) merge_into(found, values(parameter.child(2)));
  // The annotation speaks for the callers that we cannot see.
  if (std::erase_if(found, is_unknown) > 0)
    merge_into(found, declared_by(parameter.child(1), parameter));
  return found;
}

Referents Flow::declared_by(Spot annotation, Spot parameter) {
  const Tree& tree = annotation.tree();
  if (annotation.kind() == Kind::subscript &&
      final_name(tree, annotation.child().node) == "Optional")
    return declared_by(annotation.child(1), parameter);
  const std::optional<std::string> quoted = literal_text(tree, annotation.node);
  const Referents types =
      quoted ? top_level(*annotation.module, *quoted).value_or(Referents()) : values(annotation);
  Referents found;
  for (const Referent& type : types) {
    std::shared_ptr<const Lineage> lineage = lineage_of_class(type);
    merge_into(found, lineage ? Referents{{Referent::Is::instance, parameter.module, parameter.node,
                                           "", std::move(lineage), Referent::Made::declared}}
                              : unknown_referent());
  }
  return found.empty() ? unknown_referent() : found;
}

Referents Flow::given_by(const Uses& uses, std::string_view name,
                         std::optional<std::size_t> position) {
  constexpr std::size_t kMostCalls = 200;
  if (uses.calls.size() > kMostCalls) return unknown_referent();
  Referents found = uses.is_complete && !uses.calls.empty() ? Referents() : unknown_referent();
  for (const auto& [call, implied] : uses.calls) {
    const bool has_position = position && *position >= implied;
    Referents given =
        argument(call, name, has_position ? std::optional(*position - implied) : std::nullopt);
    for (Referent& one : given) one.guard = std::max(one.guard, call.module->guard_at(call.node));
    merge_into(found, std::move(given));
  }
  return found;
}

Referents Flow::unpacked_into(Spot function) {
  Referents found;
  if (function.kind() != Kind::function) return found;
  for (const Call& call : uses_of(function).calls) merge_into(found, unpacked_by(call.spot));
  return found;
}

const Flow::Uses& Flow::uses_of(Spot definition) {
  // While they are sought, a question about them gets the answer "unknown".
  const auto [entry, is_new] = uses_.try_emplace(definition, Uses{{}, false});
  constexpr std::size_t kMostNested = 16;
  if (!is_new || searches_ == kMostNested) return entry->second;
  ++searches_;
  std::set<Spot> open = std::exchange(open_, {});
  const std::size_t steps = steps_;
  entry->second = find_uses(definition);
  open_ = std::move(open);
  steps_ = steps;
  --searches_;
  return entry->second;
}

Flow::Uses Flow::find_uses(Spot definition) {
  const Tree& tree = definition.tree();
  const NodeId owner = class_of_method(tree, definition.node);
  std::vector<std::string_view> names{definition.child(1).text()};
  if (owner != 0 && names[0] == "__init__") return uses_of(definition.at(owner));
  Uses uses{{}, definition.kind() != Kind::function || is_called_by_name_alone(definition)};
  const bool is_local = owner == 0 && tree.around(definition.node, Kind::function) != 0;
  for (std::size_t i = 0; i < names.size(); ++i) {  // aliases are added on the way
    std::optional<std::vector<const Module*>> users =
        is_local ? std::vector<const Module*>() : users_of(*definition.module, names[i]);
    uses.is_complete = uses.is_complete && users.has_value();
    if (!users) users.emplace();
    users->push_back(definition.module);
    for (const Module* module : *users) {
      for (const NodeId node : module->named(names[i]))
        note_use(definition, {module, node}, uses, names);
    }
  }
  return uses;
}

void Flow::note_use(Spot definition, Spot expression, Uses& uses,
                    std::vector<std::string_view>& names) {
  const Tree& tree = expression.tree();
  const auto add_name = [&](Spot alias) {
    if (alias.kind() == Kind::name && !among(names, alias.text())) names.push_back(alias.text());
  };
  if (expression.parent().kind() == Kind::alias) return add_name(expression.parent().child(1));
  if (tree.is_child(expression.node, Kind::attribute, 1)) {
    expression = expression.parent();
  } else if (expression.kind() != Kind::name || expression == definition.child(1) ||
             tree.is_child(expression.node, Kind::keyword) || is_target(tree, expression.node) ||
             tree.is_child(expression.node, Kind::parameter) ||
             tree.is_child(expression.node, Kind::function, 1)) {
    return;
  }
  const bool is_class = definition.kind() == Kind::class_definition;
  const Referents meant = values(expression);
  if (std::ranges::count(meant, definition, spot_of) == 0) {
    // An import that we cannot follow, or an object that we do not know, may lead to it too.
    const std::string_view file = last_part(definition.module->path, '/');
    const std::string spelled =
        concat(file.substr(0, file.rfind('.') + 1), definition.child(1).text());
    const auto may_be_it = [&](const Referent& one) {
      return is_unknown(one) ? expression.kind() == Kind::attribute : one.symbol.ends_with(spelled);
    };
    if (std::ranges::any_of(meant, may_be_it)) uses.is_complete = false;
    return;
  }
  const Spot parent = expression.parent();
  if (tree.is_child(expression.node, Kind::call)) {
    const bool is_bound = class_of_method(definition.tree(), definition.node) != 0 &&
                          !has_decorator(definition.tree(), definition.node, "staticmethod");
    uses.calls.push_back({parent, is_class || is_bound ? 1U : 0U});
  } else if (parent.kind() == Kind::assignment && parent.child().kind() == Kind::name) {
    add_name(parent.child());
  } else if (is_class && tree.is_child(parent.node, Kind::class_definition, 2)) {
    note_subclass(parent.parent(), uses);
  } else if (is_class && final_name(tree, parent.node) == "__init__") {
    uses.calls.push_back({parent.parent(), 0});
  } else if (!is_class || !only_names_class(tree, expression.node)) {
    uses.is_complete = false;
  }
}

/// A subclass calls the constructor from its own, or else whenever it is called itself.
void Flow::note_subclass(Spot subclass, Uses& uses) {
  if (const NodeId init = method_of(subclass.tree(), subclass.node, "__init__")) {
    for (const NodeId call : super_calls_in(subclass.tree(), init))
      uses.calls.push_back({subclass.at(call), 1});
    return;
  }
  const Uses& more = uses_of(subclass);
  uses.calls.insert(uses.calls.end(), more.calls.begin(), more.calls.end());
  uses.is_complete = uses.is_complete && more.is_complete;
}

}  // namespace trainargs::python
