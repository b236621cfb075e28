#pragma once

#include <string_view>

#include "run/config.h"

namespace trainargs {

/// Needs the config's root, syntax and is_snapshot.
[[nodiscard]] Dialect dialect_of(const Config& config, std::string_view path, Reach reach);

/// Whether the file's name alone makes it ours.
[[nodiscard]] bool is_named_as_ours(std::string_view path);

/// For a file that does not parse: whether the keys that start its lines show that it is ours.
[[nodiscard]] bool looks_like_ours(std::string_view text);

/// False only for text that cannot be ours, which spares parsing most of a repository.
[[nodiscard]] bool may_be_ours(std::string_view text);

}  // namespace trainargs
