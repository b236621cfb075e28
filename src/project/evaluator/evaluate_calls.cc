#include <algorithm>

#include "project/evaluator/evaluator.h"
#include "project/evaluator/guards.h"
#include "syntax/python/literals.h"

namespace trainargs::python {
namespace {

bool only_reads(std::string_view function) {
  return among({"print", "pprint", "len", "str", "repr", "isinstance", "dump", "dumps", "info",
                "debug", "warning", "format", "join"},
               function);
}

}  // namespace

AbstractValue Evaluator::call(NodeId node) {
  const NodeId callee = tree_.child(node);
  const std::string_view called = final_name(tree_, node);
  AbstractValue function;
  if (tree_.kind(callee) == Kind::attribute) {
    const NodeId owner_node = tree_.child(callee);
    if (owner_ && called == "__init__" && final_name(tree_, owner_node) == "super") {
      return construct(Object::Origin::base_call, class_symbol(*owner_), node);
    }
    const AbstractValue owner = evaluate(owner_node);
    if (symbol_of(owner) == "sys.argv") program_.touches_argv = true;
    if (owner.is == AbstractValue::Is::container) return call_on_container(owner, called, node);
    function = attribute(owner, tree_.child(callee, 1));
    if (std::optional<AbstractValue> result = call_on_parser(owner, called, node)) return *result;
  } else if (tree_.kind(callee) == Kind::name && !scopes_.bindings(called)) {
    if (std::optional<AbstractValue> result = call_builtin(called, node)) return *result;
    function = name(callee);
  } else {
    function = evaluate(callee);
  }
  if (names_a_class(symbol_of(function))) {
    return construct(Object::Origin::call, std::string(symbol_of(function)), node);
  }
  const Guard outer = guard_;
  if (expects_failure(tree_, node)) guard_ = Guard::deliberate;  // of a lambda that it is given
  evaluate_arguments(node, only_reads(called));
  guard_ = outer;
  return {};
}

void Evaluator::evaluate_arguments(NodeId node, bool only_read) {
  for (const NodeId argument : tree_.children(node, 1)) {
    const bool is_keyword = tree_.kind(argument) == Kind::keyword;
    const AbstractValue abstract = read(is_keyword ? tree_.child(argument, 1) : argument);
    if (!only_read) give_away(abstract);
  }
}

std::optional<AbstractValue> Evaluator::call_builtin(std::string_view function, NodeId node) {
  const NodeId first = tree_.child(node, 1);
  const NodeId second = tree_[first].next;
  if (function == "dict") {
    AbstractValue made = containers_.make(node, true);
    update_dict(made, node);
    return made;
  }
  if (among({"int", "float"}, function) && first != 0 && second == 0) {
    const AbstractValue abstract = read(first);
    return abstract.is == AbstractValue::Is::constant
               ? abstract_constant(converted_value(function, abstract.value))
               : AbstractValue();
  }
  if (!among({"getattr", "hasattr"}, function)) return std::nullopt;
  evaluate_arguments(node, true);
  return AbstractValue();
}

/// The arguments of `dict(...)` or of `update(...)`.
void Evaluator::update_dict(const AbstractValue& dict, NodeId node) {
  for (const NodeId argument : tree_.children(node, 1)) {
    const NodeId first = tree_.child(argument);
    const Kind kind = tree_.kind(argument);
    if (kind == Kind::keyword) {
      const NodeId value = tree_[first].next;
      containers_.put(
          dict, {evaluate(value), value, std::string(tree_.text_of(first)), tree_.span(first)});
    } else {
      containers_.put_all(dict, evaluate(kind == Kind::double_starred ? first : argument));
    }
  }
}

AbstractValue Evaluator::call_on_container(const AbstractValue& container, std::string_view method,
                                           NodeId node) {
  const Container* known = containers_.find(container);
  const bool is_dict = known && known->is_dict;
  if (is_dict && method == "update") {
    update_dict(container, node);
    return {};
  }
  if (is_dict && method == "copy") {
    AbstractValue made = containers_.make(node, true);
    containers_.put_all(made, container);
    return made;
  }
  evaluate_arguments(node, false);
  if (is_dict && among({"get", "items", "keys", "values"}, method)) {
    containers_.share(container);
    for (const Item& item : std::vector(known->items)) containers_.spoil(item.abstract);
  } else {
    containers_.spoil(container);
  }
  return {};
}

AbstractValue Evaluator::add_object(Object object) {
  object.guard = guard_;
  program_.objects.push_back(std::move(object));
  made_at_.push_back(scopes_.place());
  return {AbstractValue::Is::object, static_cast<ObjectId>(program_.objects.size() - 1)};
}

AbstractValue Evaluator::construct(Object::Origin origin, std::string class_name, NodeId node) {
  Object object{origin, std::move(class_name), tree_.span(name_of_callee(tree_, node))};
  object.node = node;
  const bool is_parser =
      contains(final_name(tree_, node), "Parser") || object.class_name.ends_with("Parser");
  bool positions_are_known = true;
  for (const NodeId argument : tree_.children(node, 1)) {
    const Kind kind = tree_.kind(argument);
    const NodeId first = tree_.child(argument);
    if (kind == Kind::double_starred) {
      if (!containers_.append_entries(evaluate(first), object.class_name, object.keywords)) {
        object.is_partial = true;
      }
      continue;
    }
    const bool is_keyword = kind == Kind::keyword;
    const NodeId value = is_keyword ? tree_[first].next : argument;
    const AbstractValue abstract = evaluate(value);
    if (kind == Kind::starred) object.is_partial = true;
    positions_are_known = positions_are_known && kind != Kind::starred;
    if (!is_keyword && !positions_are_known) continue;
    const std::string key =
        is_keyword ? std::string(tree_.text_of(first)) : std::to_string(object.positional.size());
    if (abstract.is == AbstractValue::Is::object) object.linked[key] = abstract.id;
    if (is_parser && among({"0", "dataclass_types"}, key)) note_parsed_classes(abstract, object);
    Value given = containers_.value_of({abstract, value}, object.class_name);
    if (is_keyword) {
      object.keywords.push_back({key, std::move(given), tree_.span(first)});
    } else {
      object.positional.push_back(std::move(given));
    }
  }
  return add_object(std::move(object));
}

}  // namespace trainargs::python
