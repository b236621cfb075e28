// A TOML file with the places of its values. toml++ is included only through this header.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "base/value.h"

// toml++ asserts things of malformed input just before it reports them. With NDEBUG the compiler
// would be told to assume them.
#undef NDEBUG
#undef TOML_HEADER_ONLY
#undef TOML_SHARED_LIB
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

namespace trainargs {

using TomlView = toml::node_view<const toml::node>;

class TomlFile {
 public:
  /// Throws ReadFailure.
  explicit TomlFile(std::string_view text);

  [[nodiscard]] TomlView root() const { return TomlView(&root_); }
  /// A string's own text where it can be found on its line, and else the line.
  [[nodiscard]] Span span(TomlView node) const;

 private:
  [[nodiscard]] std::string_view line(std::size_t number) const;

  std::string_view text_;
  std::vector<std::string_view> lines_;
  toml::table root_;
};

/// The items of an array, or else the one value.
[[nodiscard]] std::vector<TomlView> toml_items(TomlView node);
[[nodiscard]] std::vector<std::pair<std::string_view, TomlView>> toml_members(TomlView node);
/// The string, or "" for anything else.
[[nodiscard]] inline std::string_view toml_text(TomlView node) {
  return node.value_or(std::string_view());
}

}  // namespace trainargs
