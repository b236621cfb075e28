// Inside the program a path has forward slashes on every system: "C:/runs/a", "//server/share/a".
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace trainargs::os {

enum class PathStyle : std::uint8_t { posix, windows };

#ifdef _WIN32
inline constexpr PathStyle kPathStyle = PathStyle::windows;
inline constexpr const char* kHomeVariable = "USERPROFILE";
inline constexpr std::string_view kPathListSeparator = ";";
#else
inline constexpr PathStyle kPathStyle = PathStyle::posix;
inline constexpr const char* kHomeVariable = "HOME";
inline constexpr std::string_view kPathListSeparator = ":";
#endif

/// A path from the user or the environment, as the program spells it.
[[nodiscard]] inline std::string own_spelling(std::string path, PathStyle style = kPathStyle) {
  if (style == PathStyle::windows) std::ranges::replace(path, '\\', '/');
  return path;
}

/// The length of the leading "/", "C:/" or "//server/share/"; 0 for a relative path.
[[nodiscard]] constexpr std::size_t root_length(std::string_view path,
                                                PathStyle style = kPathStyle) {
  if (style == PathStyle::windows && path.starts_with("//")) {
    const std::size_t share = std::min(path.find('/', 2), path.size() - 1) + 1;
    return std::min(path.find('/', share), path.size() - 1) + 1;
  }
  if (style == PathStyle::windows && !path.empty() && path.substr(1).starts_with(":/")) return 3;
  return path.starts_with('/') ? 1 : 0;
}

[[nodiscard]] constexpr bool is_absolute(std::string_view path) { return root_length(path) > 0; }

[[nodiscard]] constexpr bool is_root(std::string_view folder) {
  return is_absolute(folder) && root_length(folder) == folder.size();
}

}  // namespace trainargs::os
