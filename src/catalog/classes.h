// The libraries' subclasses of TrainingArguments.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/value.h"
#include "catalog/stack.h"

namespace trainargs {

[[nodiscard]] const ClassInfo* find_class(Library library, std::string_view name);
/// By full name: "trl.trainer.sft_config.SFTConfig".
[[nodiscard]] const ClassInfo* find_class(std::string_view full_name);
/// Null if the class stands on one of Transformers.
[[nodiscard]] const ClassInfo* base_of(const ClassInfo& subclass);

/// The module to import the class from; empty if the version lacks it, or makes it at run time.
[[nodiscard]] std::string_view home_of(const ClassInfo& subclass, Release version);

[[nodiscard]] std::span<const ClassField> rows_of(const ClassInfo& subclass, std::string_view name);
[[nodiscard]] const ClassField* row_of(const ClassInfo& subclass, std::string_view name,
                                       Release version);
[[nodiscard]] ReleaseSet versions_declaring(const ClassInfo& subclass, std::string_view name);

[[nodiscard]] const ClassDeprecation* deprecation_of(const ClassInfo& subclass,
                                                     std::string_view name);
/// Whether later versions do what the value of the removed field said.
[[nodiscard]] bool is_idle(const ClassDeprecation& deprecation, const Value& value);

[[nodiscard]] bool holds(const Condition& condition, const Value& value);

/// Empty if the name is not among these, which are sorted.
[[nodiscard]] ReleaseSet versions_with(std::span<const VersionedName> names, std::string_view name);

/// Whether any known class, or a dataclass that is parsed beside one, has a field of this name.
[[nodiscard]] bool is_subclass_field(std::string_view name);

}  // namespace trainargs
