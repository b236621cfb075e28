#pragma once

#include <string>
#include <string_view>

namespace trainargs {

/// A unified diff, which `patch -p1` and `git apply` take. `before` and `after` decide what
/// differs; the lines that are printed come from the `shown` texts, which have the same line
/// breaks. A line that is shown otherwise than it is, is never used as context.
struct DiffSide {
  std::string_view text;
  std::string_view shown;
};
[[nodiscard]] std::string unified_diff(std::string_view path, const DiffSide& before,
                                       const DiffSide& after);

}  // namespace trainargs
