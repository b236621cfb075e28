#include "report/csv.h"

#include <algorithm>
#include <array>

#include "base/json_text.h"
#include "base/text.h"
#include "base/utf8.h"

namespace trainargs {
namespace {

/// The last four are the full-width forms, which East Asian spreadsheets take for the others.
constexpr std::array<std::string_view, 8> kFormulaStarts{"=",      "+",      "-",      "@",
                                                         "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};

bool would_be_converted(std::string_view text) {
  const bool is_figure = text.find_first_not_of("0123456789.,:/%$()eE+- ") == std::string::npos &&
                         std::ranges::any_of(text, is_digit);
  // A spreadsheet may also swallow a leading apostrophe, and a reader must be able to undo ours.
  return is_figure || text.starts_with('\'') || among({"true", "false"}, lower(text)) ||
         std::ranges::any_of(kFormulaStarts, [&](auto start) { return text.starts_with(start); });
}

std::string cell_text(const Value& value) {
  if (value.is_null()) return {};
  if (!value.string() && !value.unknown()) return json_line(value);
  const bool is_object = value.unknown() && value.unknown()->kind != Unknown::Kind::expansion;
  const std::string_view label = value.unknown() ? value.unknown()->label : value.text();
  const std::string text = printable(is_object ? concat("<", label, ">") : label);
  return would_be_converted(trim(text)) ? concat("'", text) : text;
}

}  // namespace

std::string csv_line(const List& cells) {
  std::string line;
  for (const Value& cell : cells) {
    if (&cell != cells.data()) line += ',';
    std::string text = cell_text(cell);
    // Where the semicolon separates, a spreadsheet starts a cell after it, whatever our quotes say.
    for (std::size_t at = text.find(';'); at != std::string::npos; at = text.find(';', at + 1)) {
      const std::string_view rest = std::string_view(text).substr(at + 1);
      const std::string_view bare =
          rest.substr(std::min(rest.find_first_not_of("\" "), rest.size()));
      if (std::ranges::any_of(kFormulaStarts, [&](auto start) { return bare.starts_with(start); }))
        text.insert(at + 1, "'");
    }
    if (text.find_first_of(",;\"") == std::string::npos) {
      line += text;
      continue;
    }
    line += '"';
    for (const char c : text) line.append(c == '"' ? 2 : 1, c);
    line += '"';
  }
  return line += '\n';
}

}  // namespace trainargs
