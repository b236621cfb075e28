#include "report/text_diff.h"

#include <algorithm>
#include <vector>

#include "value/text.h"
#include "value/utf8.h"

namespace trainargs {
namespace {

using Lines = std::vector<std::string_view>;

struct Row {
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
std::vector<Row> align(const Lines& before, const Lines& after) {
  constexpr std::size_t kLookAhead = 64;
  std::vector<Row> rows;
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

}  // namespace

std::string unified_diff(std::string_view path, const DiffSide& before, const DiffSide& after) {
  constexpr std::size_t kContext = 3;
  const std::vector<Row> rows = align(lines_of(before.text), lines_of(after.text));
  const Lines old_lines = lines_of(before.shown);
  const Lines new_lines = lines_of(after.shown);
  std::string out = concat("--- a/", printable(path), "\n+++ b/", printable(path), "\n");
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (rows[at].mark == ' ') continue;
    const std::size_t first = at - std::min(at, kContext);
    for (std::size_t next = at; next < rows.size() && next <= at + 2 * kContext + 1; ++next) {
      if (rows[next].mark != ' ') at = next;
    }
    std::string body;
    std::size_t old_count = 0;
    std::size_t new_count = 0;
    for (std::size_t n = first; n < std::min(at + kContext + 1, rows.size()); ++n) {
      const Row& row = rows[n];
      body += patch_line(row.mark,
                         row.mark == '+' ? new_lines.at(row.after) : old_lines.at(row.before));
      old_count += row.mark != '+' ? 1 : 0;
      new_count += row.mark != '-' ? 1 : 0;
    }
    out += concat("@@ -", std::to_string(rows[first].before + 1), ",", std::to_string(old_count),
                  " +", std::to_string(rows[first].after + 1), ",", std::to_string(new_count),
                  " @@\n", body);
  }
  return out;
}

}  // namespace trainargs
