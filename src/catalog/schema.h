// The published JSON Schemas. They keep to draft 4, which is all that RapidJSON enforces.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/value.h"
#include "catalog/fields.h"
#include "catalog/stack.h"

namespace trainargs {

inline constexpr std::array<std::string_view, 5> kSchemaKinds{"training-args", "fsdp-config",
                                                              "accelerate", "axolotl", "deepspeed"};

/// `kind` is one of kSchemaKinds. The newest version stands in for a library that is left out.
[[nodiscard]] Value schema_document(std::string_view kind, const Stack& stack);

/// What the training-args schema says of one field, without the description.
[[nodiscard]] Value field_schema(Field field, Release release);

}  // namespace trainargs
