// The published JSON Schemas. They keep to draft 4, which is all that RapidJSON enforces.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "catalog/fields.h"
#include "value/value.h"

namespace trainargs {

inline constexpr std::array<std::string_view, 4> kSchemaKinds{"training-args", "fsdp-config",
                                                              "accelerate", "axolotl"};

/// `kind` is one of kSchemaKinds.
[[nodiscard]] Value schema_document(std::string_view kind, Release release);

/// What the training-args schema says of one field, without the description.
[[nodiscard]] Value field_schema(Field field, Release release);

}  // namespace trainargs
