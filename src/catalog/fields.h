#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "catalog/releases.h"

namespace trainargs {

[[nodiscard]] constexpr std::size_t index_of(Field field) {
  return static_cast<std::size_t>(field);
}

/// One T for each field that any release has had.
template <typename T>
class PerField {
 public:
  [[nodiscard]] T& operator[](Field field) { return items_[index_of(field)]; }
  [[nodiscard]] const T& operator[](Field field) const { return items_[index_of(field)]; }

 private:
  std::array<T, kFieldCount> items_{};
};

inline constexpr std::array<Field, kFieldCount> kAllFields = [] {
  std::array<Field, kFieldCount> all{};
  for (std::size_t i = 0; i < kFieldCount; ++i) all[i] = static_cast<Field>(i);
  return all;
}();

[[nodiscard]] inline const FieldInfo& info(Field field) { return kFields[index_of(field)]; }
[[nodiscard]] inline std::string_view name_of(Field field) { return kFieldNames[index_of(field)]; }
[[nodiscard]] inline bool has(Release release, Field field) {
  return info(field).releases.contains(release);
}

/// The release's fields in the order of the output, those of Seq2SeqTrainingArguments last.
[[nodiscard]] inline std::span<const Field> fields_of(Release release) {
  return kReleases[release.index].order;
}

/// For a release that lacks the field, the nearest era: fields arrive with a default that changes
/// nothing, and leave when their last default has become the only behaviour.
[[nodiscard]] const FieldEra& era_of(const FieldInfo& field, Release release);
[[nodiscard]] inline const FieldEra& era_of(Field field, Release release) {
  return info(field).eras.size() == 1 ? info(field).eras[0] : era_of(info(field), release);
}

/// A constant from the tables.
[[nodiscard]] Value parse_constant(std::string_view json);

/// Empty if any value will do.
[[nodiscard]] std::vector<std::string_view> choices_of(Field field, Release release);
[[nodiscard]] ReleaseSet releases_with_choice(Field field, std::string_view value);

/// The members of accelerator_config.
[[nodiscard]] const FieldInfo* find_accelerator_option(std::string_view name);

/// Null for a field that is current in the newest release.
[[nodiscard]] const Deprecation* deprecation_of(Field field);

/// The old name that the constructor falls back on while the field is null, if it has one.
[[nodiscard]] std::optional<Field> alias_of(Field field);
/// Whether the field is such an old name in the release, so that it is no setting of its own.
[[nodiscard]] bool is_alias(Field field, Release release);

/// Whether the successor of a removed field had arrived by `release`.
[[nodiscard]] bool has_taken_over(const Deprecation& deprecation, Release release);

/// "a boolean or null".
[[nodiscard]] std::string describe(Types types);

[[nodiscard]] inline Types type_of(const Value& value) {
  switch (value.type()) {
    case Value::Type::null: return kNullType;
    case Value::Type::boolean: return kBooleanType;
    case Value::Type::real: return kNumberType;
    case Value::Type::integer:
    case Value::Type::big_integer: return kIntegerType | kNumberType;
    case Value::Type::string: return kStringType;
    case Value::Type::list: return kArrayType;
    case Value::Type::mapping: return kObjectType;
    default: return 0;
  }
}

}  // namespace trainargs
