#include "report/text_diff.h"

#include <algorithm>
#include <span>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"

namespace trainargs {
namespace {

using Lines = std::vector<std::string_view>;

struct DiffLine {
  char mark;
  std::size_t before;  // the next line of each side
  std::size_t after;
};

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const std::size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return lines;
}

/// Fixes change a few lines in place, so the nearest pair of equal lines is a good way on.
std::vector<DiffLine> align(const Lines& before, const Lines& after) {
  constexpr std::size_t kLookAhead = 64;
  std::vector<DiffLine> rows;
  std::size_t i = 0;
  std::size_t j = 0;
  const auto meet = [&](std::size_t a, std::size_t b) {
    return a < before.size() && b < after.size() ? before[a] == after[b]
                                                 : a == before.size() && b == after.size();
  };
  const auto way_on = [&]() -> std::pair<std::size_t, std::size_t> {
    for (std::size_t distance = 0; distance < kLookAhead; ++distance) {
      for (std::size_t removed = 0; removed <= distance; ++removed) {
        if (meet(i + removed, j + distance - removed)) return {removed, distance - removed};
      }
    }
    return {i < before.size() ? 1 : 0, j < after.size() ? 1 : 0};
  };
  while (i < before.size() || j < after.size()) {
    const auto [removed, added] = way_on();
    for (std::size_t n = 0; n < removed; ++n) rows.push_back({'-', i++, j});
    for (std::size_t n = 0; n < added; ++n) rows.push_back({'+', i, j++});
    if (removed + added == 0) rows.push_back({' ', i++, j++});
  }
  return rows;
}

/// Tabs and line ends belong to the patch; other controls must not reach a terminal.
std::string patch_line(char mark, std::string_view line) {
  std::string out(1, mark);
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t end = std::min(line.find_first_of("\t\r\n", at), line.size());
    out += concat(printable(line.substr(at, end - at)), line.substr(end, 1));
    at = end + 1;
  }
  return line.ends_with('\n') ? out : out + "\n\\ No newline at end of file\n";
}

/// As git writes it: `patch` ends a bare name at its first space, unless a tab follows the name.
std::string header_name(std::string_view side, std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  const std::string name = concat(side, path);
  if (printable(name) == name && name.find_first_of("\"\\") == std::string::npos &&
      !name.ends_with(' ')) {
    return contains(name, " ") ? name + "\t" : name;
  }
  std::string quoted = "\"";
  for (const char c : name) {
    const unsigned byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') quoted += '\\';
    if (byte >= ' ' && byte <= '~') {
      quoted += c;
    } else {
      quoted += '\\';
      for (const unsigned shift : {6U, 3U, 0U}) quoted += std::to_string((byte >> shift) & 7U);
    }
  }
  return quoted + '"';
}

/// An empty range is named by the line before it.
std::string range(std::size_t first, std::size_t count) {
  return concat(std::to_string(first + (count > 0 ? 1 : 0)), ",", std::to_string(count));
}

std::string hunk(std::span<const DiffLine> rows, const Lines& old_lines, const Lines& new_lines) {
  std::string body;
  std::size_t old_count = 0;
  std::size_t new_count = 0;
  for (const DiffLine& row : rows) {
    body +=
        patch_line(row.mark, row.mark == '+' ? new_lines.at(row.after) : old_lines.at(row.before));
    old_count += row.mark != '+' ? 1 : 0;
    new_count += row.mark != '-' ? 1 : 0;
  }
  return concat("@@ -", range(rows[0].before, old_count), " +", range(rows[0].after, new_count),
                " @@\n", body);
}

}  // namespace

std::string unified_diff(std::string_view path, const DiffSide& before, const DiffSide& after) {
  constexpr std::size_t kContext = 3;
  const Lines real_lines = lines_of(before.text);
  const std::vector<DiffLine> rows = align(real_lines, lines_of(after.text));
  const Lines old_lines = lines_of(before.shown);
  const Lines new_lines = lines_of(after.shown);
  // A starred line would not match the file, so the context stops short of it.
  const auto is_context = [&](std::size_t at) {
    return at < rows.size() && rows[at].mark == ' ' &&
           old_lines.at(rows[at].before) == real_lines[rows[at].before];
  };
  const auto is_change = [&](std::size_t at) { return at < rows.size() && rows[at].mark != ' '; };
  std::string out =
      concat("--- ", header_name("a/", path), "\n+++ ", header_name("b/", path), "\n");
  for (std::size_t first = 0; first < rows.size(); ++first) {
    if (!is_change(first)) continue;
    std::size_t end = first;  // of the changes
    std::size_t trailing = 0;
    while (is_change(end + trailing)) {
      end += trailing + 1;
      for (trailing = 0; trailing < 2 * kContext && is_context(end + trailing);) ++trailing;
    }
    trailing = std::min(trailing, kContext);
    // With less context after a hunk than before it, `patch` looks for it at the end of the file.
    const std::size_t most = end + trailing == rows.size() ? kContext : trailing;
    std::size_t leading = 0;
    while (leading < std::min(most, first) && is_context(first - leading - 1)) ++leading;
    out += hunk(std::span(rows).subspan(first - leading, leading + end - first + trailing),
                old_lines, new_lines);
    first = end;
  }
  return out;
}

}  // namespace trainargs
