#pragma once

#include <string_view>

namespace trainargs {

/// Whether a shell pattern matches the path, or one of the folders that it starts with. `*` also
/// matches a slash. This is fnmatch with FNM_LEADING_DIR, which Windows lacks.
[[nodiscard]] bool glob_matches(std::string_view glob, std::string_view path);

}  // namespace trainargs
