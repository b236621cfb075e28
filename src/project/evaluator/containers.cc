#include "project/evaluator/containers.h"

#include <algorithm>

#include "base/text.h"

namespace trainargs::python {
namespace {

constexpr std::size_t kMostItems = 1000;
constexpr std::size_t kDeepest = 8;
constexpr std::size_t kMostWork = 20'000;

}  // namespace

AbstractValue Containers::make(NodeId node, bool is_dict) {
  all_.push_back({node, is_dict, scopes_.place()});
  all_.back().is_spoiled = escapes_.unsure.contains(node);
  return {AbstractValue::Is::container, static_cast<std::uint32_t>(all_.size() - 1)};
}

const Container* Containers::find(const AbstractValue& abstract) const {
  return abstract.is == AbstractValue::Is::container && !all_[abstract.id].is_spoiled
             ? &all_[abstract.id]
             : nullptr;
}

const Item* Containers::find(const AbstractValue& dict, std::string_view key) const {
  const Container* known = find(dict);
  if (!known || !known->is_dict) return nullptr;
  const auto found = std::ranges::find(known->items, key, &Item::key);
  return found == known->items.end() ? nullptr : &*found;
}

bool Containers::is_followed(Container& container) {
  const Scopes::Place& here = scopes_.place();
  if (here.scope != container.made_at.scope || here.loop != container.made_at.loop) {
    escapes_.unsure.insert(container.node);
    container.is_spoiled = true;
  }
  return here.block == container.made_at.block;
}

void Containers::put(const AbstractValue& container, Item item) {
  if (container.is != AbstractValue::Is::container) return spoil(item.abstract);
  Container& target = all_[container.id];
  const bool is_certain = is_followed(target);
  if (target.items.size() == kMostItems) spoil(container);
  if (!is_certain || target.is_spoiled) {
    spoil(item.abstract);
    item.abstract = {};
    target.is_open = true;
  }
  if (target.is_spoiled) return;
  const auto old =
      target.is_dict ? std::ranges::find(target.items, item.key, &Item::key) : target.items.end();
  if (old != target.items.end()) {
    item.key_span.form = Form::block;  // the key is written in two places
    *old = std::move(item);
  } else if (is_certain) {
    target.items.push_back(std::move(item));
  }
}

void Containers::put_all(const AbstractValue& dict, const AbstractValue& from) {
  const Container* source = find(from);
  if (!source || !source->is_dict || source->is_open) put_unknown(dict);
  if (!source || !source->is_dict) return;
  // What becomes of the copy is not traced back, so the original's text is left alone.
  share(from);
  note_read(from);
  work_ += source->items.size();
  if (work_ > kMostWork) return put_unknown(dict);
  for (Item item : std::vector(source->items)) {
    item.key_span.form = Form::block;
    put(dict, std::move(item));
  }
}

void Containers::put_unknown(const AbstractValue& container) {
  if (container.is != AbstractValue::Is::container) return;
  Container& target = all_[container.id];
  is_followed(target);
  target.is_open = true;
  for (Item& item : target.items) item.abstract = {};  // any of them may have been replaced
}

void Containers::spoil(const AbstractValue& abstract) {
  if (abstract.is != AbstractValue::Is::container) return;
  for (std::vector<std::uint32_t> left{abstract.id}; !left.empty();) {
    Container& container = all_[left.back()];
    left.pop_back();
    is_followed(container);
    container.is_spoiled = true;
    if (!container.user.empty()) escapes_.shared.insert(container.node);
    for (const Item& item : container.items) {
      if (item.abstract.is == AbstractValue::Is::container) left.push_back(item.abstract.id);
    }
    container.items.clear();
  }
}

void Containers::share(const AbstractValue& abstract) {
  if (abstract.is == AbstractValue::Is::container) escapes_.shared.insert(all_[abstract.id].node);
}

void Containers::note_read(const AbstractValue& abstract) {
  if (abstract.is == AbstractValue::Is::container) all_[abstract.id].was_read = true;
}

/// Returns whether its text may be edited for this user.
bool Containers::note_use(const AbstractValue& abstract, std::string_view user) {
  Container& container = all_[abstract.id];
  if (!container.user.empty() && container.user != user) share(abstract);
  container.user = user;
  work_ += container.items.size();
  return !escapes_.shared.contains(container.node);
}

bool Containers::append_entries(const AbstractValue& dict, std::string_view user, Mapping& out,
                                bool editable, std::size_t depth) {
  const Container* known = find(dict);
  if (!known || !known->is_dict || work_ > kMostWork) return false;
  editable = note_use(dict, user) && editable;
  for (const Item& item : known->items) {
    const bool is_own = editable && item.key_span.form != Form::block;
    out.push_back({item.key, value_of(item, user, is_own, depth + 1), item.key_span});
    if (!editable) out.back().key_span.form = Form::block;
  }
  return !known->is_open;
}

Value Containers::value_of(const Item& item, std::string_view user, bool editable,
                           std::size_t depth) {
  const Kind kind = tree_.kind(item.node);
  const bool is_literal =
      kind == Kind::number || kind == Kind::constant || kind == Kind::string ||
      kind == Kind::list || kind == Kind::dict ||
      (kind == Kind::unary && tree_.kind(tree_.child(item.node)) == Kind::number);
  Form form = kind == Kind::string ? Form::quoted : Form::none;
  // A call may do more than give a value.
  if (!is_literal) form = contains(tree_.text_of(item.node), "(") ? Form::block : Form::plain;
  const Span span = tree_.span(item.node, editable ? form : Form::block);
  if (item.abstract.is == AbstractValue::Is::constant) return Value(item.abstract.value).at(span);
  const Container* known = depth < kDeepest && work_ < kMostWork ? find(item.abstract) : nullptr;
  if (known && known->is_dict) {
    Mapping entries;
    if (append_entries(item.abstract, user, entries, editable, depth)) {
      return Value(std::move(entries)).at(span);
    }
  } else if (known && !known->is_open) {
    editable = note_use(item.abstract, user) && editable;
    List values;
    for (const Item& part : known->items)
      values.push_back(value_of(part, user, editable, depth + 1));
    if (std::ranges::none_of(values, holds_unknown)) return Value(std::move(values)).at(span);
  }
  constexpr std::size_t kLongestLabel = 200;
  const std::string_view text = tree_.text_of(item.node);
  return Value(Unknown{Unknown::Kind::expansion,
                       std::string(text.size() > kLongestLabel ? "..." : text)})
      .at(span);
}

bool Containers::needs_second_pass() const {
  return std::ranges::any_of(all_, [&](const Container& container) {
    const bool was_given = !container.user.empty();
    return (was_given && escapes_.shared.contains(container.node)) ||
           ((was_given || container.was_read) && escapes_.unsure.contains(container.node));
  });
}

}  // namespace trainargs::python
