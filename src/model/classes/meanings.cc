#include "model/classes/meanings.h"

#include <algorithm>

#include "catalog/fields.h"

namespace trainargs {
namespace {

bool is_on(const Value* value) { return value && value->truthy(); }

const Value& unwrapped(const Value& value) {
  return value.list() && value.list()->size() == 1 ? value.list()->front() : value;
}

}  // namespace

const Meaning* meaning_of(const Subclass& subclass, std::string_view name, const Value& value,
                          const Lookup& lookup) {
  for (const ClassInfo* layer : subclass.layers()) {
    for (const Meaning& meaning : layer->meanings) {
      if (meaning.field != name || !meaning.versions.contains(subclass.versions(*layer).last()))
        continue;
      if (!meaning.factor.empty()) return &meaning;
      if (!meaning.value_json.empty() && parse_constant(meaning.value_json) == value &&
          (meaning.unless.empty() || !is_on(lookup(meaning.unless)))) {
        return &meaning;
      }
    }
  }
  return nullptr;
}

Value meant(const Subclass& subclass, std::string_view name, const Value& value,
            const Lookup& lookup) {
  constexpr double kLargestFactor = 1e6;
  const Meaning* meaning = meaning_of(subclass, name, value, lookup);
  if (!meaning) return value;
  if (meaning->factor.empty()) return parse_constant(meaning->means_json).at(value.span());
  const auto is_count = [&](const Value* number) {
    return number && number->integer() && number->number() > 0 && number->number() < kLargestFactor;
  };
  const Value* factor = lookup(meaning->factor);
  if (!is_count(&value) || !is_count(factor)) return value;
  return Value(*value.integer() * *factor->integer()).at(value.span());
}

std::optional<Value> meant_default(const Subclass& subclass, std::string_view name,
                                   const Lookup& lookup) {
  const ClassField* row = subclass.default_row(name);
  if (!row || row->default_json.empty()) return std::nullopt;
  return meant(subclass, name, parse_constant(row->default_json), lookup);
}

std::optional<Value> value_before_arrival(const Subclass& subclass, std::string_view name) {
  for (const ClassInfo* layer : subclass.layers()) {
    const Release version = subclass.versions(*layer).last();
    for (const Meaning& meaning : layer->meanings) {
      if (meaning.field == name && meaning.value_json.empty() && meaning.factor.empty() &&
          meaning.versions.contains(version)) {
        return parse_constant(meaning.means_json);
      }
    }
    for (const Release later : versions_declaring(*layer, name)) {
      if (later < version) continue;
      const Subclass first(*layer, Stack().set(layer->library, ReleaseSet::of(later)));
      if (!first.fits()) break;
      return meant_default(first, name, [](std::string_view) { return nullptr; });
    }
  }
  return std::nullopt;
}

bool is_switched_off(const Subclass& subclass, std::string_view name, const Lookup& lookup) {
  return std::ranges::any_of(subclass.layers(), [&](const ClassInfo* layer) {
    return std::ranges::any_of(info(layer->library).switches, [&](const FieldPair& pair) {
      return name.starts_with(pair.field) && !is_on(lookup(pair.other));
    });
  });
}

bool means_the_same(const Value& left, const Value& right) {
  return unwrapped(left) == unwrapped(right);
}

}  // namespace trainargs
