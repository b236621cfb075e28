#include <algorithm>

#include "project/evaluator/evaluator.h"
#include "project/evaluator/guards.h"
#include "syntax/python/literals.h"

namespace trainargs::python {
namespace {

constexpr std::size_t kLongestString = 4096;  // a longer one is a prompt or data, not a setting

}  // namespace

AbstractValue Evaluator::evaluate(NodeId node) {
  program_.guards[node] = guard_;
  const NodeId first = tree_.child(node);
  switch (tree_.kind(node)) {
    case Kind::name: return name(node);
    case Kind::number: return abstract_constant(number_value(tree_.text_of(node)));
    case Kind::string:
    case Kind::joined: return strings(node);
    case Kind::constant: {
      const std::string_view word = tree_.text_of(node);
      if (word == "...") return {};
      return abstract_constant(word == "None" ? Value() : Value(word == "True"));
    }
    case Kind::group: return evaluate(first);
    case Kind::attribute: return attribute(evaluate(first), tree_[first].next);
    case Kind::subscript: return subscript(node);
    case Kind::call: return call(node);
    case Kind::tuple:
    case Kind::list: return sequence(node);
    case Kind::dict: return dict(node);
    case Kind::unary: {
      const AbstractValue operand = read(first);
      if (operand.is != AbstractValue::Is::constant) return {};
      return abstract_constant(unary_value(tree_[node].operation, operand.value));
    }
    case Kind::binary: return binary(node);
    case Kind::conditional: return conditional(node);
    case Kind::lambda:
      deferred_.push_back({node, scopes_.place().scope, guard_, owner_});
      return {};
    case Kind::comprehension: comprehension(node); return {};
    case Kind::walrus:  // it may be cut short by an `and`
      give_away(evaluate(tree_[first].next));
      assign(first, {}, tree_[first].next);
      return {};
    default:
      for (const NodeId child : tree_.children(node)) read(child);
      return {};
  }
}

AbstractValue Evaluator::read(NodeId node) {
  AbstractValue abstract = evaluate(node);
  containers_.share(abstract);
  return abstract;
}

void Evaluator::give_away(const AbstractValue& abstract) {
  containers_.spoil(abstract);
  if (abstract.is == AbstractValue::Is::object) program_.objects[abstract.id].is_passed_on = true;
}

AbstractValue Evaluator::name(NodeId node) {
  const std::string_view word = tree_.text_of(node);
  const Scopes::Found found = scopes_.find(word);
  program_.definitions.note_use(node, scopes_.sites_reaching(word, found));
  AbstractValue abstract = scopes_.look_up(word, found);
  if (abstract.is != AbstractValue::Is::unknown) return abstract;
  const std::vector<Binding>* bindings = found.bindings;
  if (!bindings) {
    const bool may_be_starred = !program_.star_imports.empty() && is_upper(word[0]);
    return may_be_starred ? abstract_symbol(concat("*.", word)) : abstract;
  }
  // Whatever happens to it next may happen to any container that it may be.
  constexpr std::size_t kMostSpoiled = 64;
  for (const Binding& binding :
       std::span(*bindings).last(std::min(bindings->size(), kMostSpoiled))) {
    containers_.spoil(binding.abstract);
  }
  return abstract;
}

AbstractValue Evaluator::attribute(const AbstractValue& owner, NodeId name_node) {
  const std::string_view word = tree_.text_of(name_node);
  if (owner.is == AbstractValue::Is::symbol) {
    if (symbol_of(owner).size() > kLongestString || local_class(symbol_of(owner))) return {};
    return abstract_symbol(concat(symbol_of(owner), ".", word));
  }
  containers_.spoil(owner);
  if (owner.is != AbstractValue::Is::object || word != "args") return {};
  const auto& linked = program_.objects[owner.id].linked;
  const auto given = linked.find(word);
  return given == linked.end() ? AbstractValue()
                               : AbstractValue{AbstractValue::Is::object, given->second};
}

AbstractValue Evaluator::subscript(NodeId node) {
  const AbstractValue owner = read(tree_.child(node));
  const AbstractValue key = read(tree_.child(node, 1));
  const Container* known = containers_.find(owner);
  if (!known) return {};
  containers_.note_read(owner);
  const Item* item = string_of(key) ? containers_.find(owner, *string_of(key)) : nullptr;
  const std::int64_t* index = key.is == AbstractValue::Is::constant ? key.value.integer() : nullptr;
  if (index && !known->is_dict && !known->is_open &&
      static_cast<std::size_t>(*index) < known->items.size()) {
    item = &known->items[static_cast<std::size_t>(*index)];
  }
  if (item) return item->abstract;
  for (const Item& any : std::vector(known->items)) containers_.spoil(any.abstract);
  return {};
}

AbstractValue Evaluator::strings(NodeId node) {
  if (tree_.kind(node) == Kind::string) {
    const std::string_view literal = tree_.text_of(node);
    return literal.size() > kLongestString ? AbstractValue()
                                           : abstract_constant(string_value(literal));
  }
  AbstractValue whole = abstract_constant(Value(""));
  for (const NodeId part : tree_.children(node)) {
    const AbstractValue next = evaluate(part);
    whole = string_of(whole) && string_of(next)
                ? abstract_constant(binary_value(tag("+"), whole.value, next.value))
                : AbstractValue();
  }
  return whole;
}

AbstractValue Evaluator::sequence(NodeId node) {
  AbstractValue list = containers_.make(node, false);
  for (const NodeId part : tree_.children(node)) {
    const AbstractValue abstract = evaluate(part);
    if (tree_.kind(part) == Kind::starred) containers_.put_unknown(list);
    containers_.put(list, {abstract, part});
  }
  return list;
}

void Evaluator::put_under_key(const AbstractValue& dict, NodeId key, const AbstractValue& abstract,
                              NodeId from) {
  if (symbol_of(dict) == "sys.argv") program_.touches_argv = true;
  const AbstractValue word = read(key);
  const Container* known = containers_.find(dict);
  if (!string_of(word) || !known || !known->is_dict) {
    containers_.put_unknown(dict);
    return give_away(abstract);
  }
  Span span = tree_.span(key, Form::block);
  if (tree_.kind(key) == Kind::string && span.end - span.begin == string_of(word)->size() + 2) {
    span = span_of(span.begin + 1, span.end - 1, span.source, Form::quoted);
  }
  containers_.put(dict, {abstract, from == 0 ? key : from, *string_of(word), span});
}

AbstractValue Evaluator::dict(NodeId node) {
  AbstractValue made = containers_.make(node, true);
  for (const NodeId part : tree_.children(node)) {
    const NodeId value = tree_.last_child(part);
    if (tree_.kind(part) == Kind::pair) {
      put_under_key(made, tree_.child(part), evaluate(value), value);
    } else {
      containers_.put_all(made, evaluate(value));
    }
  }
  return made;
}

AbstractValue Evaluator::binary(NodeId node) {
  const Tag operation = tree_[node].operation;
  const bool is_logical = operation == tag("and") || operation == tag("or");
  const AbstractValue left = read(tree_.child(node));
  const Guard outer = guard_;
  if (is_logical && probes_version(tree_, scopes_, tree_.child(node))) guard_ = Guard::deliberate;
  const AbstractValue right = read(tree_.child(node, 1));
  guard_ = outer;
  if (is_logical) {  // the result is one of the two
    containers_.spoil(left);
    containers_.spoil(right);
  }
  if (left.is != AbstractValue::Is::constant || right.is != AbstractValue::Is::constant) return {};
  if (is_logical) return left.value.truthy() == (operation == tag("or")) ? left : right;
  return abstract_constant(binary_value(operation, left.value, right.value));
}

AbstractValue Evaluator::conditional(NodeId node) {
  const Guard outer = guard_;
  if (probes_version(tree_, scopes_, tree_.child(node, 1))) guard_ = Guard::deliberate;
  const AbstractValue test = read(tree_.child(node, 1));
  const AbstractValue yes = evaluate(tree_.child(node));
  const AbstractValue no = evaluate(tree_.child(node, 2));
  guard_ = outer;
  if (test.is == AbstractValue::Is::constant) return test.value.truthy() ? yes : no;
  give_away(yes);
  give_away(no);
  return {};
}

void Evaluator::comprehension(NodeId node) {
  const Scopes::Place outer = scopes_.place();
  const Guard outer_guard = guard_;
  scopes_.enter_scope(Scopes::Type::immediate, outer.scope);
  for (const NodeId clause : tree_.children(node, 1)) {
    if (tree_.kind(clause) == Kind::for_clause) {
      read(tree_.child(clause, 1));
      assign(tree_.child(clause), {}, 0);
    } else {
      if (probes_version(tree_, scopes_, clause)) guard_ = Guard::deliberate;
      read(clause);
    }
  }
  read(tree_.child(node));
  scopes_.leave(outer);
  guard_ = outer_guard;
}

}  // namespace trainargs::python
