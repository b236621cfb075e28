#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/json_text.h"
#include "base/text.h"

namespace trainargs {

enum class Format : std::uint8_t { text, json, markdown, github, sarif, csv, concise, html };

inline constexpr int kReportVersion = 1;

/// What a JSON report has before and after the members of its "files".
[[nodiscard]] inline std::string json_report_head() {
  return concat("{\"report_version\": ", std::to_string(kReportVersion), ",\n \"files\": [");
}
[[nodiscard]] inline std::string json_report_tail(const Value& summary) {
  return concat("],\n \"summary\": ", json_line(summary), "}\n");
}

/// A label, indented and filled to the width of its column.
[[nodiscard]] inline std::string padded(std::string_view label) {
  constexpr std::size_t kWidth = 12;
  return concat("  ", label, std::string(kWidth - label.size(), ' '));
}

struct Style {
  Format format = Format::text;
  bool color = false;
  bool verbose = false;
  bool quiet = false;  // errors only

  [[nodiscard]] std::string paint(std::string_view code, std::string_view text) const {
    return color ? concat("\x1b[", code, "m", text, "\x1b[0m") : std::string(text);
  }
  [[nodiscard]] std::string bold(std::string_view text) const { return paint("1", text); }
  [[nodiscard]] std::string paint(Severity severity, std::string_view text) const {
    if (severity == Severity::error) return paint("1;31", text);
    return paint(severity == Severity::warning ? "1;33" : "1;36", text);
  }
};

}  // namespace trainargs
