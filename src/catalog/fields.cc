#include "catalog/fields.h"

#include <algorithm>

#include "read/json.h"
#include "read/numbers.h"
#include "value/quick_hash.h"
#include "value/text.h"

namespace trainargs {
namespace {

/// A hash table of the field names. Each attribute of each file is looked up here.
class FieldIndex {
 public:
  FieldIndex() {
    for (const Field field : kAllFields) {
      names_[field] = name_of(field);
      std::size_t slot = quick_hash(names_[field]) % kSlots;
      while (slots_[slot]) slot = (slot + 1) % kSlots;
      slots_[slot] = field;
    }
  }

  [[nodiscard]] std::optional<Field> find(std::string_view name) const {
    for (std::size_t slot = quick_hash(name) % kSlots;; slot = (slot + 1) % kSlots) {
      const std::optional<Field>& found = slots_[slot];
      if (!found || quick_equal(names_[*found], name)) return found;
    }
  }

 private:
  static constexpr std::size_t kSlots = 2048;
  static_assert(kFieldCount < kSlots / 2);

  std::array<std::optional<Field>, kSlots> slots_{};
  PerField<std::string_view> names_;
};

/// The fates that concern each field.
struct FateIndex {
  FateIndex() {
    for (const Fate& fate : kFates) {
      if (!own[fate.field]) own[fate.field] = &fate;
      if (fate.successor_wins && !alias[fate.successor]) alias[fate.successor] = fate.field;
    }
  }

  PerField<const Fate*> own;
  PerField<std::optional<Field>> alias;
};

// The tables are constants, so they are there before these are made.
const FieldIndex kFieldIndex;
const FateIndex kFateIndex;

}  // namespace

std::optional<Field> find_field(std::string_view name) { return kFieldIndex.find(name); }

const FieldEra& era_of(const FieldInfo& field, Release release) {
  for (const FieldEra& era : field.eras) {
    if (era.releases.contains(release)) return era;
  }
  const Release nearest = std::clamp(release, field.releases.first(), field.releases.last());
  return *std::ranges::find_if(field.eras,
                               [&](const FieldEra& era) { return era.releases.contains(nearest); });
}

Value parse_constant(std::string_view json) {
  if (json == "null") return {};
  if (json == "true" || json == "false") return json == "true";
  // Most of the rest, without starting a parser.
  const Span nowhere{.form = Form::block};
  if (json.starts_with('"') && !contains(json, "\\"))
    return Value(json.substr(1, json.size() - 2)).at(nowhere);
  if (!json.empty() && (is_digit(json[0]) || json[0] == '-')) {
    if (std::optional<Value> number = parse_number(json)) return std::move(*number).at(nowhere);
  }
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

const Fate* fate_of(Field field) { return kFateIndex.own[field]; }

std::optional<Field> alias_of(Field field) { return kFateIndex.alias[field]; }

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
