#pragma once

#include <string_view>

#include "project/configs/config.h"

namespace trainargs {

inline constexpr std::size_t kFieldsOfARecipe = 3;

/// A sweep or a schema has a mapping for each name, where the Trainer takes one value.
[[nodiscard]] bool is_field_with_value(const Entry& entry);
/// Whether the numbers and switches hold lists, mappings or prose: a grid, a schema, a form's
/// labels.
[[nodiscard]] bool describes_fields(const Mapping& entries);
/// Whether the name of a field stands in all sorts of files.
[[nodiscard]] bool is_common_word(std::string_view name);
/// Whether hardly any other program has a setting of this name.
[[nodiscard]] bool is_trainers_own_name(std::string_view name);
/// Whether most keys are no fields, and none is a name that only the Trainer uses.
[[nodiscard]] bool only_shares_names(const Mapping& entries);
[[nodiscard]] bool is_axolotl_config(const Value& root);
/// Whether this key at the top of a file tells its dialect.
[[nodiscard]] bool is_telling_key(std::string_view name);

/// Needs the config's root, syntax and is_snapshot.
[[nodiscard]] Dialect dialect_of(const Config& config, std::string_view path, Reach reach);

/// Whether the file's name alone makes it ours.
[[nodiscard]] bool is_named_as_ours(std::string_view path);

/// For a file that does not parse: whether the keys that start its lines show that it is ours.
[[nodiscard]] bool looks_like_ours(std::string_view text);

}  // namespace trainargs
