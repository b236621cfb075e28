#include "catalog/fields.h"

#include <algorithm>

#include "base/text.h"
#include "syntax/json/json.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

/// The deprecations that concern each field.
struct DeprecationIndex {
  DeprecationIndex() {
    for (const Deprecation& deprecation : kDeprecations) {
      if (!own[deprecation.field]) own[deprecation.field] = &deprecation;
      if (deprecation.successor_wins && !alias[deprecation.successor])
        alias[deprecation.successor] = deprecation.field;
    }
  }

  PerField<const Deprecation*> own;
  PerField<std::optional<Field>> alias;
};

// The tables are constants, so they are there before this is made.
const DeprecationIndex kDeprecationIndex;

}  // namespace

const FieldEra& era_of(const FieldInfo& field, Release release) {
  const ReleaseSet sought = ReleaseSet::of(release);
  for (std::size_t index = field.eras.size(); index-- > 0;) {  // most files are recent
    if (!(field.eras[index].releases & sought).empty()) return field.eras[index];
  }
  const Release nearest = std::clamp(release, field.releases.first(), field.releases.last());
  return *std::ranges::find_if(field.eras,
                               [&](const FieldEra& era) { return era.releases.contains(nearest); });
}

Value parse_constant(std::string_view json) {
  if (json == "null") return {};
  if (json == "true" || json == "false") return json == "true";
  // Most of the rest, without starting a parser: that saves 7% of the instructions of `diff`.
  const Span nowhere{.form = Form::block};
  if (json == "[]") return Value(List()).at(nowhere);
  if (json == "{}") return Value(Mapping()).at(nowhere);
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

const Deprecation* deprecation_of(Field field) { return kDeprecationIndex.own[field]; }

std::optional<Field> alias_of(Field field) { return kDeprecationIndex.alias[field]; }

bool is_alias(Field field, Release release) {
  const Deprecation* deprecation = deprecation_of(field);
  return deprecation && deprecation->successor_wins && has_taken_over(*deprecation, release);
}

bool has_taken_over(const Deprecation& deprecation, Release release) {
  return deprecation.step != StepKind::none && deprecation.applies.contains(release) &&
         release >= info(deprecation.successor).releases.first();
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

}  // namespace trainargs
