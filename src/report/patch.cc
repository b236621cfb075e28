#include "report/patch.h"

#include <algorithm>
#include <span>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "secrets/secrets.h"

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

/// Bytes that no splice has touched, and where they stand in the old text and the new.
struct Kept {
  std::size_t before;
  std::size_t after;
  std::size_t size;
};

std::vector<Kept> kept_through(const std::vector<Kept>& so_far, const Splices& splices) {
  std::vector<Kept> kept;
  std::size_t removed = 0;
  std::size_t added = 0;
  auto next = splices.begin();
  for (const Kept& part : so_far) {
    for (std::size_t at = part.after, end = at + part.size; at < end;) {
      if (next == splices.end() || next->begin > at) {
        const std::size_t stop = next == splices.end() ? end : std::min(next->begin, end);
        kept.push_back({part.before + at - part.after, at + added - removed, stop - at});
        at = stop;
      } else if (next->end > at) {
        at = next->end;
      } else {
        removed += next->end - next->begin;
        added += (next++)->text.size();
      }
    }
  }
  return kept;
}

/// A line stays if one of its bytes is kept, and the line that now has that byte reads the same.
std::vector<DiffLine> rows_of(const Revision& revision, const Lines& before, const Lines& after) {
  std::vector<Kept> kept{{0, 0, revision.before.text.size()}};
  for (const Splices& step : revision.steps) kept = kept_through(kept, step);
  const auto line_at = [](const Lines& lines, std::size_t offset) {
    const auto next = std::ranges::upper_bound(lines, lines[0].data() + offset, {},
                                               [](std::string_view line) { return line.data(); });
    return static_cast<std::size_t>(next - lines.begin()) - 1;
  };
  std::vector<DiffLine> rows;
  std::size_t i = 0;
  std::size_t j = 0;
  const auto change_up_to = [&](std::size_t old_line, std::size_t new_line) {
    // A splice of a whole statement may write its first and last lines as they were.
    while (i < old_line && j < new_line && before[i] == after[j]) rows.push_back({' ', i++, j++});
    std::size_t same = 0;
    while (i + same < old_line && j + same < new_line &&
           before[old_line - same - 1] == after[new_line - same - 1])
      ++same;
    while (i + same < old_line) rows.push_back({'-', i++, j});
    while (j + same < new_line) rows.push_back({'+', i, j++});
    while (i < old_line) rows.push_back({' ', i++, j++});
  };
  for (const Kept& part : kept) {
    const std::size_t last = line_at(before, part.before + part.size - 1);
    for (std::size_t a = line_at(before, part.before), b = line_at(after, part.after); a <= last;
         ++a, ++b) {
      if (a < i || b < j || before[a] != after[b]) continue;
      change_up_to(a, b);
      rows.push_back({' ', i++, j++});
    }
  }
  change_up_to(before.size(), after.size());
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

std::string patch_of(const Revision& revision) {
  constexpr std::size_t kContext = 3;
  const std::string& path = revision.before.path;
  const Lines real_lines = lines_of(revision.before.text);
  const std::vector<DiffLine> rows = rows_of(revision, real_lines, lines_of(revision.after.text));
  const std::string old_text = masked(revision.before);
  const std::string new_text = masked(revision.after);
  const Lines old_lines = lines_of(old_text);
  const Lines new_lines = lines_of(new_text);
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
