#include "base/system/glob.h"

#include <array>
#include <optional>
#include <utility>

namespace trainargs {
namespace {

/// Each class as pairs of its first and last characters.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kCharacterClasses{{
    {"[:alnum:]", "09AZaz"},
    {"[:alpha:]", "AZaz"},
    {"[:blank:]", "  \t\t"},
    {"[:cntrl:]", "\x01\x1f\x7f\x7f"},
    {"[:digit:]", "09"},
    {"[:graph:]", "!~"},
    {"[:lower:]", "az"},
    {"[:print:]", " ~"},
    {"[:punct:]", "!/:@[`{~"},
    {"[:space:]", "  \t\r"},
    {"[:upper:]", "AZ"},
    {"[:xdigit:]", "09AFaf"},
}};

bool is_between(char c, char first, char last) {
  const auto byte = [](char of) { return static_cast<unsigned char>(of); };
  return byte(first) <= byte(c) && byte(c) <= byte(last);
}

/// Takes one character, which a backslash may quote.
char take_literal(std::string_view& glob) {
  if (glob.size() > 1 && glob[0] == '\\') glob.remove_prefix(1);
  const char c = glob[0];
  glob.remove_prefix(1);
  return c;
}

/// Takes one class, range or character of a set, and says whether it holds `c`.
bool take_member(std::string_view& set, char c) {
  for (const auto& [name, ranges] : kCharacterClasses) {
    if (!set.starts_with(name)) continue;
    set.remove_prefix(name.size());
    for (std::size_t at = 0; at < ranges.size(); at += 2) {
      if (is_between(c, ranges[at], ranges[at + 1])) return true;
    }
    return false;
  }
  const char first = take_literal(set);
  if (set.size() < 2 || set[0] != '-' || set[1] == ']') return c == first;
  set.remove_prefix(1);
  return is_between(c, first, take_literal(set));
}

/// Takes "[...]" and says whether it holds `c`. A bracket that is never closed is no set.
std::optional<bool> take_set(std::string_view& glob, char c) {
  std::string_view set = glob.substr(1);
  const bool is_negated = set.starts_with('!') || set.starts_with('^');
  if (is_negated) set.remove_prefix(1);
  for (bool holds = false; !set.empty();) {
    holds |= take_member(set, c);
    if (!set.starts_with(']')) continue;
    glob = set.substr(1);
    return holds != is_negated;
  }
  return std::nullopt;
}

/// Takes what stands for one character, and says whether `c` is such a one.
bool take_element(std::string_view& glob, char c) {
  if (glob[0] == '[') {
    if (const std::optional<bool> holds = take_set(glob, c)) return *holds;
  }
  const bool is_any = glob[0] == '?';
  return glob != "\\" && (take_literal(glob) == c || is_any);
}

}  // namespace

bool glob_matches(std::string_view glob, std::string_view path) {
  // Only the last star need ever take more, so the time is at most the product of the lengths.
  std::optional<std::string_view> after_star;
  std::string_view left_by_star;
  for (;;) {
    if (glob.empty() && (path.empty() || path[0] == '/')) return true;
    if (glob.starts_with('*')) {
      glob.remove_prefix(1);
      after_star = glob;
      left_by_star = path;
    } else if (!glob.empty() && !path.empty() && take_element(glob, path[0])) {
      path.remove_prefix(1);
    } else if (after_star && !left_by_star.empty()) {
      left_by_star.remove_prefix(1);
      glob = *after_star;
      path = left_by_star;
    } else {
      return false;
    }
  }
}

}  // namespace trainargs
