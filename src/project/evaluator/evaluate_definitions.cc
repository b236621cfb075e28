// Functions and classes.
#include <algorithm>

#include "project/evaluator/evaluator.h"
#include "project/evaluator/guards.h"
#include "syntax/python/shapes.h"

namespace trainargs::python {

Guard Evaluator::run_decorators(NodeId decorators) {
  Guard guard = guard_;
  for (const NodeId decorator : tree_.children(decorators)) {
    const std::string name = lower(final_name(tree_, decorator));
    const bool may_skip = name.starts_with("skip") || name.starts_with("require");
    if (name == "skip" || expects_failure(tree_, decorator) ||
        (may_skip && probes_version(tree_, scopes_, decorator))) {
      guard = Guard::deliberate;
    }
    read(decorator);
  }
  return guard;
}

void Evaluator::define_function(NodeId node, std::optional<std::size_t> owner) {
  // The cells of a marimo notebook are functions in form only: they share one set of names.
  const NodeId decorator = tree_.child(tree_.child(node));
  if (program_.packages.contains("marimo") && final_name(tree_, decorator) == "cell")
    return run_block(tree_.last_child(node));
  const Guard guard = run_decorators(tree_.child(node));
  for (const NodeId one : tree_.children(tree_.child(node, 2))) {
    evaluate(tree_.child(one, 1));
    give_away(evaluate(tree_.child(one, 2)));
  }
  deferred_.push_back({node, scopes_.place().scope, guard, owner});
  bind(tree_.child(node, 1), {}, tree_.child(node, 4));
}

void Evaluator::run_function(const Deferred& deferred) {
  const NodeId node = deferred.function;
  const bool is_lambda = tree_.kind(node) == Kind::lambda;
  const Scopes::Place outer = scopes_.place();
  scopes_.enter_scope(Scopes::Type::function, deferred.scope);
  guard_ = deferred.guard;
  owner_ = deferred.owner;
  for (const NodeId one : tree_.children(tree_.child(node, is_lambda ? 0 : 2))) {
    bind(tree_.child(one), owner_ && is_self(tree_, one)
                               ? add_object({Object::Origin::self, class_symbol(*owner_)})
                               : AbstractValue());
  }
  if (is_lambda) {
    give_away(evaluate(tree_.last_child(node)));
  } else {
    run_block(tree_.last_child(node));
  }
  scopes_.leave(outer);
}

/// The default that `name: type = node` gives a dataclass's field.
Value Evaluator::field_default(NodeId node, ClassDefinition& definition) {
  if (tree_.kind(node) != Kind::call || !among({"field", "HfArg"}, final_name(tree_, node))) {
    return containers_.value_of({evaluate(node), node}, definition.name);
  }
  Item item{{}, node};
  for (const NodeId argument : tree_.children(node, 1)) {
    if (tree_.kind(argument) != Kind::keyword) continue;
    const std::string_view key = tree_.text_of(tree_.child(argument));
    const NodeId value = tree_.child(argument, 1);
    if (key == "default") {
      item = {evaluate(value), value};
    } else if (key == "default_factory" && tree_.kind(value) == Kind::lambda) {
      item = {evaluate(tree_.child(value, 1)), tree_.child(value, 1)};
    } else if (key == "default_factory" && among({"list", "dict"}, tree_.text_of(value))) {
      item = {containers_.make(value, tree_.text_of(value) == "dict"), value};
    } else if (contains(tree_.text_of(argument), "aliases")) {
      for (const std::string_view word : split(tree_.text_of(value), "\"'")) {
        if (word.starts_with("--"))
          definition.flag_aliases.insert(with_underscores(std::string(word.substr(2))));
      }
    }
  }
  return containers_.value_of(item, definition.name);
}

void Evaluator::define_member(NodeId node, std::size_t owner) {
  const NodeId first = tree_.child(node);
  if (tree_.kind(node) == Kind::annotated && tree_.kind(first) == Kind::name) {
    evaluate(tree_.child(node, 1));
    Value value = field_default(tree_.child(node, 2), program_.classes[owner]);
    const NodeId made = tree_.child(node, 2);
    if (tree_.kind(made) == Kind::call &&
        tree_.text_of(keyword_value(tree_, made, "init")) == "False")
      program_.classes[owner].fields_without_init.emplace(tree_.text_of(first));
    program_.classes[owner].fields.push_back(
        {std::string(tree_.text_of(first)), std::move(value), tree_.span(first)});
    return bind(first, {});
  }
  if (tree_.kind(node) != Kind::function) return run_statement(node);
  define_function(node, owner);
  if (tree_.text_of(tree_.child(node, 1)) != "__init__") return;
  for (const NodeId one : tree_.children(tree_.child(node, 2), 1)) {
    ClassDefinition& definition = program_.classes[owner];
    if (tree_[one].operation == tag("**")) definition.init_takes_any = true;
    if (tree_[one].operation == 0)
      definition.init_parameters.emplace(tree_.text_of(tree_.child(one)));
  }
}

void Evaluator::define_class(NodeId node) {
  const std::string_view name = tree_.text_of(tree_.child(node, 1));
  ClassDefinition definition{std::string(name), node};
  for (const NodeId decorator : tree_.children(tree_.child(node))) {
    (final_name(tree_, decorator) == "dataclass" ? definition.is_dataclass
                                                 : definition.is_decorated) = true;
  }
  for (const NodeId base : tree_.children(tree_.child(node, 2))) {
    if (tree_.kind(base) == Kind::keyword || tree_.text_of(base) == "object") continue;
    definition.bases.emplace_back(symbol_of(evaluate(base)));
  }
  const std::size_t index = program_.classes.size();
  program_.classes.push_back(std::move(definition));

  const Scopes::Place outer = scopes_.place();
  const Guard outer_guard = guard_;
  guard_ = run_decorators(tree_.child(node));
  scopes_.enter_scope(Scopes::Type::class_body, outer.scope);
  for (const NodeId member : tree_.children(tree_.child(node, 3))) define_member(member, index);
  // With the names under an `if`, which may be fields on some versions.
  for (const auto& [member, bindings] : scopes_.names()) {
    program_.classes[index].members.emplace(member);
  }
  scopes_.leave(outer);
  guard_ = outer_guard;
  bind(tree_.child(node, 1), abstract_symbol(class_symbol(index)));
}

}  // namespace trainargs::python
