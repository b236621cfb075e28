#include "model/trainer_ways.h"

#include <algorithm>
#include <functional>

#include "base/diagnostic.h"
#include "base/text.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

const Value& value_at(const SettingPlace& place, const Settings& settings) {
  static const Value kAbsent;
  const Value& whole = *settings[place.field];
  if (place.member.empty() || is_unknown(whole)) return whole;
  const Value* member = whole.find(place.member);
  return member ? *member : kAbsent;
}

bool holds(const SettingCondition& condition, const Settings& settings) {
  const Value& value = value_at(condition.place, settings);
  const Value other =
      condition.other ? *settings[*condition.other] : parse_constant(condition.json);
  if (is_unknown(value) || is_unknown(other)) return false;
  const bool are_numbers = value.number() && other.number();
  switch (condition.test) {
    case SettingTest::is: return value == other;
    case SettingTest::is_not: return value != other;
    case SettingTest::above: return are_numbers && value.number() > other.number();
    case SettingTest::below: return are_numbers && value.number() < other.number();
    case SettingTest::at_most: return are_numbers && value.number() <= other.number();
  }
  return false;
}

bool all_hold(std::span<const SettingCondition> conditions, const Settings& settings) {
  return std::ranges::all_of(
      conditions, [&](const SettingCondition& condition) { return holds(condition, settings); });
}

/// Empty if the change says nothing of this release, model or run.
std::string_view way_of(const TrainerChange& change, const Training& training, std::size_t family) {
  for (const TrainerCase& option : change.cases) {
    if (option.releases.contains(training.release) && (option.families >> family & 1U) != 0 &&
        all_hold(option.when, training.settings)) {
      return option.way;
    }
  }
  return {};
}

}  // namespace

std::vector<std::size_t> families_of(std::string_view architecture, Release before, Release after) {
  std::vector<std::size_t> families;
  std::vector<std::size_t> named;
  for (std::size_t family = 0; family < kModelFamilies.size(); ++family) {
    const ModelFamily& models = kModelFamilies[family];
    if (!models.releases.contains(std::min(before, after))) continue;
    families.push_back(family);
    if (among(models.classes, architecture)) named.push_back(family);
  }
  return named.empty() ? families : named;
}

std::string describe_families(const std::vector<std::size_t>& families) {
  std::string text;
  for (const std::size_t family : families) {
    if (!text.empty()) text += family == families.back() ? " and " : ", ";
    text += kModelFamilies[family].name;
  }
  return text;
}

bool is_touched(const TrainerChange& change, const Training& training) {
  return all_hold(change.when, training.settings);
}

std::vector<Shift> shifts(const TrainerChange& change, const Training& before,
                          const Training& after, const std::vector<std::size_t>& families) {
  std::vector<Shift> found;
  for (const std::size_t family : families) {
    const std::string_view old_way = way_of(change, before, family);
    const std::string_view new_way = way_of(change, after, family);
    if (old_way.empty() || new_way.empty() || old_way == new_way) continue;
    const auto same = std::ranges::find_if(found, [&](const Shift& shift) {
      return shift.before == old_way && shift.after == new_way;
    });
    if (same == found.end()) {
      found.push_back({old_way, new_way, {family}});
    } else {
      same->families.push_back(family);
    }
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const Shift& shift) { return shift.families.size(); });
  return found;
}

std::optional<Remedy> compensation(const TrainerChange& change, const Shift& shift,
                                   const Training& after) {
  for (const auto& [place, json] : change.compensations) {
    if (!has(after.release, place.field)) continue;
    Value value = parse_constant(json);
    if (!place.member.empty()) {
      const Value& whole = *after.settings[place.field];
      if (!whole.mapping() && !whole.is_null()) continue;  // the name of a file
      Mapping members = whole.mapping() ? *whole.mapping() : Mapping();
      set_member(members, place.member, std::move(value));
      value = std::move(members);
    }
    Training tried = after;
    tried.settings[place.field] = &value;
    if (way_of(change, tried, shift.families.front()) != shift.before) continue;
    const std::string_view name = name_of(place.field);
    return Remedy{place.field, std::move(value),
                  place.member.empty() ? std::string(name) : dotted(name, place.member), json};
  }
  return std::nullopt;
}

}  // namespace trainargs
