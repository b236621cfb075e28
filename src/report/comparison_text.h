// The ways to lay out the differences between runs as text.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/utf8.h"
#include "compare/settings_table.h"
#include "report/style.h"
#include "report/table.h"

namespace trainargs {

inline constexpr std::string_view kNoValue = "-";

/// An unknown has no quotes, so that it is not taken for text.
[[nodiscard]] std::string compared_text(const Value& value);

struct ShownSetting {
  explicit ShownSetting(const Setting& given) : setting(&given), name(printable(given.key)) {
    for (const Value& value : given.values) values.push_back(compared_text(value));
  }

  const Setting* setting;
  std::string name;
  std::vector<std::string> values;
};

struct ComparisonText {
  std::span<const std::string> labels;
  std::span<const ShownSetting> settings;
  std::size_t leading;  // how many of the settings stay first, in their order
  const Style& style;
  std::size_t width;
  const Output& output;

  void write_line(std::string_view line) const { output(redact(concat(line, "\n"))); }
};

/// A cell for each run and setting. False, with nothing written, if there is no room for that.
bool write_grid(const ComparisonText& text);

/// A line for each setting with its commonest values. Those that merely set some runs apart from
/// the rest are listed under these runs.
void write_summary(const ComparisonText& text);

}  // namespace trainargs
