#include "value/value.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <unordered_map>
#include <utility>

#include "value/quick_hash.h"

namespace trainargs {

Span span_of(std::size_t begin, std::size_t end, std::uint8_t source, Form form) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end), source, true, form};
}

// Out of line: the variant's special members are large, and nearly every file would compile them.
Value::Value() = default;
Value::Value(bool value) : data_(value) {}
Value::Value(int value) : data_(std::int64_t{value}) {}
Value::Value(std::int64_t value) : data_(value) {}
Value::Value(double value) : data_(value) {}
Value::Value(const char* value) : data_(std::in_place_type<std::string>, value) {}
Value::Value(std::string_view value) : data_(std::in_place_type<std::string>, value) {}
Value::Value(std::string value) : data_(std::move(value)) {}
Value::Value(BigInteger value) : data_(std::move(value)) {}
Value::Value(List value) : data_(std::move(value)) {}
Value::Value(Mapping value) : data_(std::move(value)) {}
Value::Value(Gap value) : data_(std::move(value)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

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

/// Of values that are neither null nor booleans. Not inlined, so that those cost little.
[[gnu::noinline]] bool same_contents(const Value& left, const Value& right) {
  if (left.string()) return right.string() && *left.string() == *right.string();
  if (left.list()) return right.list() && *left.list() == *right.list();
  if (left.mapping()) return right.mapping() && same_members(*left.mapping(), *right.mapping());
  if (left.gap()) return right.gap() && left.gap()->label == right.gap()->label;
  if (left.integer() && right.integer()) return *left.integer() == *right.integer();
  if (left.big_integer() && right.big_integer()) {
    return left.big_integer()->digits == right.big_integer()->digits;
  }
  const std::optional<double> a = left.number();
  const std::optional<double> b = right.number();
  return a && b && (*a == *b || (std::isnan(*a) && std::isnan(*b)));
}

}  // namespace

bool operator==(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return left.is_null() && right.is_null();
  if (left.boolean()) return right.boolean() && *left.boolean() == *right.boolean();
  return same_contents(left, right);
}

const Entry* find_entry(const Mapping& mapping, std::string_view key) {
  for (const Entry& entry : mapping) {
    if (entry.key == key) return &entry;
  }
  return nullptr;
}

void set_member(Mapping& mapping, std::string_view key, Value value) {
  for (Entry& entry : mapping) {
    if (entry.key == key) {
      entry.value = std::move(value);
      return;
    }
  }
  mapping.push_back({std::string(key), std::move(value)});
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
  if (mapping.size() < 2) return losers;
  // Open addressing: this runs for every mapping of every file, so it allocates only once.
  std::vector<std::uint32_t> slots(std::bit_ceil(mapping.size() * 2));
  constexpr std::size_t kMostForQuickHash = 512;
  const bool is_small = mapping.size() <= kMostForQuickHash;
  std::uint32_t kept = 0;
  for (Entry& entry : mapping) {
    std::size_t slot = is_small ? quick_hash(entry.key) : std::hash<std::string_view>{}(entry.key);
    slot &= slots.size() - 1;
    while (slots[slot] != 0 && !quick_equal(mapping[slots[slot] - 1].key, entry.key)) {
      slot = (slot + 1) & (slots.size() - 1);
    }
    if (slots[slot] != 0) {
      Entry& winner = mapping[slots[slot] - 1];
      Entry& loser = losers.emplace_back(std::exchange(winner, std::move(entry)));
      if (loser.key_span.known) {
        loser.shadowed.push_back({loser.key_span, loser.value.span()});
        loser.shadowed.insert(loser.shadowed.end(), winner.shadowed.begin(), winner.shadowed.end());
        winner.shadowed = std::exchange(loser.shadowed, {});
      }
      continue;
    }
    if (&mapping[kept] != &entry) mapping[kept] = std::move(entry);
    slots[slot] = ++kept;
  }
  mapping.erase(mapping.begin() + kept, mapping.end());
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

bool has_gap(const Value& value) {
  if (value.list()) return std::ranges::any_of(*value.list(), has_gap);
  if (value.mapping()) return std::ranges::any_of(*value.mapping(), has_gap, &Entry::value);
  return value.gap() != nullptr;
}

}  // namespace trainargs
