#include "base/text.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace trainargs {

std::string concat_views(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  std::string joined(size, '\0');
  char* end = joined.data();
  for (const std::string_view part : parts) end += part.copy(end, part.size());
  return joined;
}

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

std::string lower(std::string_view text) {
  std::string changed(text);
  for (char& c : changed) {
    if (is_upper(c)) c = static_cast<char>(c - 'A' + 'a');
  }
  return changed;
}

std::string upper(std::string_view text) {
  std::string changed(text);
  for (char& c : changed) {
    if (is_letter(c) && !is_upper(c)) c = static_cast<char>(c - 'a' + 'A');
  }
  return changed;
}

std::string with_underscores(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool among(std::initializer_list<std::string_view> names, std::string_view name) {
  return among(std::span(names.begin(), names.size()), name);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end =
        std::min(separators.size() == 1 ? text.find(separators[0]) : text.find_first_of(separators),
                 text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string_view last_part(std::string_view text, char separator) {
  std::size_t begin = text.size();
  while (begin > 0 && text[begin - 1] != separator) --begin;
  return {text.data() + begin, text.size() - begin};
}

std::size_t line_start(std::string_view text, std::size_t at) {
  return text.substr(0, at).rfind('\n') + 1;
}

std::string count_of(std::size_t count, std::string_view noun) {
  return concat(std::to_string(count), " ", noun, count == 1 ? "" : "s");
}

std::optional<bool> word_as_boolean(std::string_view word) {
  const std::string lowered = lower(word);
  if (among({"yes", "true", "t", "y", "on", "1"}, lowered)) return true;
  if (among({"no", "false", "f", "n", "off", "0"}, lowered)) return false;
  return std::nullopt;
}

std::size_t edit_distance(std::string_view left, std::string_view right) {
  const std::size_t width = right.size() + 1;
  std::vector<std::size_t> rows(3 * width);
  const auto cell = [&](std::size_t i, std::size_t j) -> std::size_t& {
    return rows[(i % 3) * width + j];
  };
  std::iota(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(width), 0);
  for (std::size_t i = 1; i <= left.size(); ++i) {
    cell(i, 0) = i;
    for (std::size_t j = 1; j < width; ++j) {
      const std::size_t replace = cell(i - 1, j - 1) + (left[i - 1] == right[j - 1] ? 0 : 1);
      cell(i, j) = std::min({replace, cell(i - 1, j) + 1, cell(i, j - 1) + 1});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        cell(i, j) = std::min(cell(i, j), cell(i - 2, j - 2) + 1);
      }
    }
  }
  return cell(left.size(), right.size());
}

namespace {

std::string folded(std::string_view name) { return with_underscores(lower(name)); }

/// A character as a member of a set, which ignores case and takes a dash for an underscore.
std::uint32_t letter_of(char c) {
  return std::uint32_t{1} << (static_cast<unsigned char>(c == '-' ? '_' : c) % 32U);
}

std::uint32_t letters_of(std::string_view name) {
  std::uint32_t letters = 0;
  for (const char c : name) letters |= letter_of(c);
  return letters;
}

/// Each such character takes an edit of its own.
bool has_more_outside(std::string_view name, std::uint32_t letters, std::size_t most) {
  std::size_t outside = 0;
  return std::ranges::any_of(
      name, [&](char c) { return (letters & letter_of(c)) == 0 && ++outside > most; });
}

}  // namespace

std::string_view nearest(std::string_view typed, std::span<const std::string_view> names) {
  constexpr std::size_t kLongName = 12;
  constexpr std::size_t kShortName = 4;
  const std::string plain = folded(typed);
  const std::uint32_t letters = letters_of(plain);
  std::size_t allowed =
      plain.size() >= kLongName ? 2 : static_cast<std::size_t>(plain.size() > kShortName);
  std::string_view best;
  for (const std::string_view name : names) {
    if (name.size() > plain.size() + allowed || plain.size() > name.size() + allowed) continue;
    if (has_more_outside(name, letters, allowed) ||
        has_more_outside(plain, letters_of(name), allowed)) {
      continue;
    }
    const std::size_t distance = edit_distance(plain, folded(name));
    if (distance < allowed || (distance == allowed && best.empty())) {
      best = name;
      allowed = distance;
    }
  }
  return best;
}

}  // namespace trainargs
