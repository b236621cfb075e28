#pragma once

#include <string>
#include <string_view>

#include "value/diagnostic.h"
#include "value/text.h"

namespace trainargs {

enum class Format : std::uint8_t { text, json, markdown, github, sarif };

inline constexpr int kReportVersion = 1;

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
