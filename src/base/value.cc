#include "base/value.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <unordered_map>
#include <utility>

namespace trainargs {

Value::Value(const char* value) : contents_(std::in_place_type<std::string>, value) {}
Value::Value(std::string_view value) : contents_(std::in_place_type<std::string>, value) {}
Value::Value(std::string value) : contents_(std::move(value)) {}
Value::Value(BigInteger value) : contents_(std::move(value)) {}
Value::Value(List value) : contents_(std::move(value)) {}
Value::Value(Mapping value) : contents_(std::move(value)) {}
Value::Value(Unknown value) : contents_(std::move(value)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value::~Value() = default;

Value& Value::operator=(Value other) noexcept {
  contents_ = std::move(other.contents_);
  span_ = other.span_;
  return *this;
}

double BigInteger::approximation() const { return std::strtod(digits.c_str(), nullptr); }

bool Value::truthy() const {
  if (boolean()) return *boolean();
  if (string()) return !string()->empty();
  if (list()) return !list()->empty();
  if (mapping()) return !mapping()->empty();
  return number().value_or(0) != 0;
}

const Value* Value::find(std::string_view key) const {
  const Entry* entry = mapping() ? find_entry(*mapping(), key) : nullptr;
  return entry ? &entry->value : nullptr;
}

const Value* Value::find_path(std::string_view dotted) const {
  const std::size_t dot = dotted.find('.');
  const Value* member = find(dotted.substr(0, dot));
  return member && dot != std::string_view::npos ? member->find_path(dotted.substr(dot + 1))
                                                 : member;
}

Value Value::at(const Span& span) && {
  span_ = span;
  return std::move(*this);
}

Value Value::as(Form form) && {
  span_.form = form;
  return std::move(*this);
}

namespace {

bool same_members(const Mapping& left, const Mapping& right) {
  if (left.size() != right.size()) return false;
  const auto same = [](const Entry& a, const Entry& b) { return a.key == b.key; };
  if (std::ranges::equal(left, right, same)) {
    return std::ranges::equal(left, right, {}, &Entry::value, &Entry::value);
  }
  std::unordered_map<std::string_view, const Value*> by_key;
  for (const Entry& entry : right) by_key.emplace(entry.key, &entry.value);
  return std::ranges::all_of(left, [&](const Entry& entry) {
    const auto other = by_key.find(entry.key);
    return other != by_key.end() && *other->second == entry.value;
  });
}

}  // namespace

bool have_same_contents(const Value& left, const Value& right) {
  if (left.string()) return right.string() && *left.string() == *right.string();
  if (left.list()) return right.list() && *left.list() == *right.list();
  if (left.mapping()) return right.mapping() && same_members(*left.mapping(), *right.mapping());
  if (left.unknown()) return right.unknown() && left.unknown()->label == right.unknown()->label;
  if (left.integer() && right.integer()) return *left.integer() == *right.integer();
  if (left.big_integer() && right.big_integer()) {
    return left.big_integer()->digits == right.big_integer()->digits;
  }
  const std::optional<double> a = left.number();
  const std::optional<double> b = right.number();
  return a && b && (*a == *b || (std::isnan(*a) && std::isnan(*b)));
}

const Entry* find_entry(const Mapping& mapping, std::string_view key) {
  const std::optional<Field> field = find_field(key);
  const auto found = std::find_if(mapping.begin(), mapping.end(), [&](const Entry& entry) {
    return field ? entry.key.is(*field) : !entry.key.field() && entry.key == key;
  });
  return found == mapping.end() ? nullptr : &*found;
}

void set_member(Mapping& mapping, std::string_view key, Value value) {
  for (Entry& entry : mapping) {
    if (entry.key == key) {
      entry.value = std::move(value);
      return;
    }
  }
  mapping.push_back({key, std::move(value)});
}

void erase_member(Mapping& mapping, std::string_view key) {
  std::erase_if(mapping, [&](const Entry& entry) { return entry.key == key; });
}

bool set_path(Value& root, std::string_view dotted, Value value) {
  if (root.is_null()) root = Value(Mapping()).at(root.span());
  Mapping* mapping = root.mapping();
  if (!mapping) return false;
  const std::size_t dot = dotted.find('.');
  const std::string_view key = dotted.substr(0, dot);
  if (dot == std::string_view::npos) {
    set_member(*mapping, key, std::move(value));
    return true;
  }
  if (!find_entry(*mapping, key)) set_member(*mapping, key, {});
  return set_path(std::ranges::find(*mapping, key, &Entry::key)->value, dotted.substr(dot + 1),
                  std::move(value));
}

void erase_path(Value& root, std::string_view dotted) {
  Mapping* mapping = root.mapping();
  if (!mapping) return;
  const std::size_t dot = dotted.find('.');
  if (dot == std::string_view::npos) return erase_member(*mapping, dotted);
  const auto parent = std::ranges::find(*mapping, dotted.substr(0, dot), &Entry::key);
  if (parent != mapping->end()) erase_path(parent->value, dotted.substr(dot + 1));
}

Mapping merge_duplicates(Mapping& mapping) {
  Mapping losers;
  std::array<std::size_t, kFieldCount> place_of_field{};  // from 1
  std::unordered_map<std::string, std::size_t> place_of_other;
  std::size_t kept = 0;
  for (Entry& entry : mapping) {
    const std::optional<Field> field = entry.key.field();
    std::size_t& place = field ? place_of_field.at(static_cast<std::size_t>(*field))
                               : place_of_other[std::string(entry.key)];
    if (place != 0) {
      Entry& winner = mapping[place - 1];
      Entry& loser = losers.emplace_back(std::exchange(winner, std::move(entry)));
      if (loser.key_span.known) {
        loser.shadowed.push_back({loser.key_span, loser.value.span()});
        loser.shadowed.insert(loser.shadowed.end(), winner.shadowed.begin(), winner.shadowed.end());
        winner.shadowed = std::exchange(loser.shadowed, {});
      }
      continue;
    }
    if (&mapping[kept] != &entry) mapping[kept] = std::move(entry);
    place = ++kept;
  }
  mapping.resize(kept);
  return losers;
}

std::string_view kind_name(const Value& value) {
  if (value.is_null()) return "null";
  if (value.boolean()) return "a boolean";
  if (value.real()) return "a float";
  if (value.number()) return "an integer";
  if (value.string()) return "a string";
  if (value.list()) return "a list";
  return value.mapping() ? "a mapping" : "an object";
}

bool holds_unknown(const Value& value) {
  if (value.list()) return std::ranges::any_of(*value.list(), holds_unknown);
  if (value.mapping()) return std::ranges::any_of(*value.mapping(), holds_unknown, &Entry::value);
  return value.unknown() != nullptr;
}

}  // namespace trainargs
