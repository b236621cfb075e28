#include "catalog/fields.h"

#include <algorithm>

#include "read/json.h"
#include "value/text.h"

namespace trainargs {
namespace {

/// A hash table of the field names. Each attribute of each file is looked up here.
class FieldIndex {
 public:
  FieldIndex() {
    for (const Field field : kAllFields) slots_[slot_of(name_of(field))] = field;
  }
  [[nodiscard]] std::optional<Field> find(std::string_view name) const {
    return name.empty() ? std::nullopt : slots_[slot_of(name)];
  }

 private:
  static constexpr std::size_t kSlots = 1024;
  static_assert(kFieldCount < kSlots / 2);

  [[nodiscard]] std::size_t slot_of(std::string_view name) const {
    const auto at = [&](std::size_t i) -> std::size_t {
      return static_cast<unsigned char>(name[i]);
    };
    std::size_t slot =
        name.size() * 131 + at(0) * 31 + at(name.size() / 2) * 7 + at(name.size() - 1);
    for (;; ++slot) {
      const std::optional<Field> found = slots_[slot % kSlots];
      if (!found || name_of(*found) == name) return slot % kSlots;
    }
  }

  std::array<std::optional<Field>, kSlots> slots_{};
};

}  // namespace

std::optional<Field> find_field(std::string_view name) {
  static const FieldIndex kIndex;
  return kIndex.find(name);
}

const FieldEra& era_of(const FieldInfo& field, Release release) {
  const Release nearest = std::clamp(release, field.releases.first(), field.releases.last());
  return *std::ranges::find_if(field.eras,
                               [&](const FieldEra& era) { return era.releases.contains(nearest); });
}

Value parse_constant(std::string_view json) {
  if (json == "null") return {};
  if (json == "true" || json == "false") return json == "true";
  return read_inner_json(json);
}

std::vector<std::string_view> choices_of(Field field, Release release) {
  std::vector<std::string_view> choices;
  for (const Choice& choice : info(field).choices) {
    if (choice.releases.contains(release)) choices.push_back(choice.value);
  }
  return choices;
}

ReleaseSet releases_with_choice(Field field, std::string_view value) {
  const auto choice = std::ranges::find(info(field).choices, value, &Choice::value);
  return choice == info(field).choices.end() ? ReleaseSet() : choice->releases;
}

const FieldInfo* find_accelerator_option(std::string_view name) {
  const auto option = std::ranges::find(kAcceleratorOptions, name, &FieldInfo::name);
  return option == kAcceleratorOptions.end() ? nullptr : &*option;
}

const Fate* fate_of(Field field) {
  const auto fate = std::ranges::find(kFates, field, &Fate::field);
  return fate == kFates.end() ? nullptr : &*fate;
}

std::optional<Field> alias_of(Field field) {
  for (const Fate& fate : kFates) {
    if (fate.successor_wins && fate.successor == field) return fate.field;
  }
  return std::nullopt;
}

bool is_alias(Field field, Release release) {
  const Fate* fate = fate_of(field);
  return fate && fate->successor_wins && has_taken_over(*fate, release);
}

bool has_taken_over(const Fate& fate, Release release) {
  return fate.step != StepKind::none && fate.applies.contains(release) &&
         release >= info(fate.successor).releases.first();
}

std::string describe(Types types) {
  constexpr std::array<std::pair<Types, std::string_view>, 7> kNames{{
      {kBooleanType, "a boolean"},
      {kIntegerType, "an integer"},
      {kNumberType, "a number"},
      {kStringType, "a string"},
      {kArrayType, "a list"},
      {kObjectType, "a mapping"},
      {kNullType, "null"},
  }};
  std::vector<std::string_view> names;
  for (const auto& [type, name] : kNames) {
    if ((types & type) != 0) names.push_back(name);
  }
  return join(names, " or ");
}

Types type_of(const Value& value) {
  if (value.is_null()) return kNullType;
  if (value.boolean()) return kBooleanType;
  if (value.real()) return kNumberType;
  if (value.number()) return kIntegerType | kNumberType;
  if (value.string()) return kStringType;
  if (value.list()) return kArrayType;
  return value.mapping() ? kObjectType : 0;
}

}  // namespace trainargs
