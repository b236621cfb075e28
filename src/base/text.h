// Small string helpers.
#pragma once

#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trainargs {

using NameSet = std::set<std::string, std::less<>>;

[[nodiscard]] std::string concat_views(std::initializer_list<std::string_view> parts);

template <typename... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
  return concat_views({std::string_view(parts)...});
}

template <typename Range>
[[nodiscard]] std::string join(const Range& parts, std::string_view separator) {
  std::string joined;
  bool first = true;
  for (const auto& part : parts) {
    if (!first) joined += separator;
    joined += part;
    first = false;
  }
  return joined;
}

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z'); }
[[nodiscard]] constexpr bool is_word_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_';
}
[[nodiscard]] bool all_digits(std::string_view text);

[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] std::string upper(std::string_view text);
/// With an underscore for each dash.
[[nodiscard]] std::string with_underscores(std::string name);
[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] bool contains(std::string_view text, std::string_view part);
[[nodiscard]] bool among(std::span<const std::string_view> names, std::string_view name);
[[nodiscard]] bool among(std::initializer_list<std::string_view> names, std::string_view name);

/// The non-empty pieces between any of `separators`.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separators = " \t\r\n");

/// What follows the last `separator`; all of `text` if there is none.
[[nodiscard]] std::string_view last_part(std::string_view text, char separator);

/// Where the line that holds the offset begins.
[[nodiscard]] std::size_t line_start(std::string_view text, std::size_t at);

/// "1 file", "2 files".
[[nodiscard]] std::string count_of(std::size_t count, std::string_view noun);

/// Python's distutils.strtobool: yes, true, t, y, on, 1 and their opposites, in any case.
[[nodiscard]] std::optional<bool> word_as_boolean(std::string_view word);

/// Edits between two names, a swap of neighbours counting as one.
[[nodiscard]] std::size_t edit_distance(std::string_view left, std::string_view right);

/// The name that `typed` is most likely a slip for; empty if none is near.
[[nodiscard]] std::string_view nearest(std::string_view typed,
                                       std::span<const std::string_view> names);

}  // namespace trainargs
