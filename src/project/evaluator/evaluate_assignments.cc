#include "project/evaluator/evaluator.h"

namespace trainargs::python {

void Evaluator::bind(NodeId site, AbstractValue abstract, NodeId from) {
  std::string_view name = tree_.text_of(site);
  if (tree_.kind(site) == Kind::path) name = name.substr(0, name.find('.'));
  scopes_.bind(name, {std::move(abstract), from, guard_ == Guard::deliberate, site});
}

void Evaluator::assign(NodeId target, const AbstractValue& abstract, NodeId from) {
  switch (tree_.kind(target)) {
    case Kind::name: return bind(target, abstract, from);
    case Kind::group: return assign(tree_.child(target), abstract, from);
    case Kind::starred: return assign(tree_.child(target), {}, from);
    case Kind::attribute: return assign_attribute(target, abstract, from);
    case Kind::subscript:
      return put_under_key(evaluate(tree_.child(target)), tree_.child(target, 1), abstract, from);
    case Kind::tuple:
    case Kind::list: break;
    default: return;
  }
  const Container* known = containers_.find(abstract);
  std::vector<Item> items =
      known && !known->is_dict && !known->is_open ? known->items : std::vector<Item>();
  containers_.note_read(abstract);
  std::size_t index = 0;
  for (const NodeId part : tree_.children(target)) {
    if (tree_.kind(part) == Kind::starred) items.clear();
    assign(part, index < items.size() ? items[index].abstract : AbstractValue(), from);
    ++index;
  }
}

void Evaluator::assign_attribute(NodeId target, const AbstractValue& abstract, NodeId from) {
  const AbstractValue owner = evaluate(tree_.child(target));
  const NodeId name = tree_.child(target, 1);
  if (symbol_of(owner) == "sys" && tree_.text_of(name) == "argv") program_.touches_argv = true;
  if (owner.is == AbstractValue::Is::object) {
    Object& object = program_.objects[owner.id];
    const bool always = scopes_.place().block == made_at_[owner.id].block;
    const Item item{always ? abstract : AbstractValue(), from == 0 ? target : from};
    object.assignments.push_back({{std::string(tree_.text_of(name)),
                                   containers_.value_of(item, object.class_name), tree_.span(name)},
                                  guard_});
    if (object.origin == Object::Origin::self && owner_) {
      program_.classes[*owner_].members.emplace(tree_.text_of(name));
    }
  }
  give_away(abstract);
}

}  // namespace trainargs::python
