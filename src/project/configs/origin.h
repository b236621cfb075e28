// training_args.origin.json: what a minimal training_args.json needs in order to mean one run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "catalog/releases.h"
#include "catalog/stack.h"

namespace trainargs {

inline constexpr int kOriginVersion = 1;

struct Origin {
  std::string class_name{};  // empty for a written config or a dump
  bool of_snapshot = false;
  ReleaseSet source{};  // both are empty for what is not Trainer arguments
  ReleaseSet target{};
  Stack source_libraries{};  // beside Transformers: those of the class, and those that were named
  Stack target_libraries{};
  std::optional<std::int64_t> devices{};
  Mapping left_out{};  // attributes that the class sets by itself
  Mapping attached{};  // attributes that a script set, and that the constructor would refuse
};

/// {"trl": ["0.23.0", "0.24.0"]}, as the origin file and the reports have them.
[[nodiscard]] Mapping library_versions(const Stack& libraries);

/// "a/b.origin.json" for "a/b.json"; empty unless `migrate` gives its outputs such a name.
[[nodiscard]] std::string origin_path_for(std::string_view output);
[[nodiscard]] bool is_origin_path(std::string_view path);

[[nodiscard]] Value origin_document(const Origin& origin);

/// Throws ReadFailure.
[[nodiscard]] Origin parse_origin(const Value& document);

}  // namespace trainargs
