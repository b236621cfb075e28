#include <algorithm>

#include "report/comparison_text.h"

namespace trainargs {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t kLeastOfValue = 16;
constexpr std::size_t kLongestHeading = 20;

/// Gives a setting's value for one run after the other.
class Cursor {
 public:
  explicit Cursor(const ShownSetting& shown) : shown_(&shown) {}

  std::string_view next() {
    const std::vector<Setting::Use>& uses = shown_->setting->uses;
    const bool has_value = use_ < uses.size() && uses[use_].run == run_;
    ++run_;
    return has_value ? shown_->values[uses[use_++].value] : kNoValue;
  }

 private:
  const ShownSetting* shown_;
  std::size_t use_ = 0;
  std::size_t run_ = 0;
};

Columns columns_by_run(const ComparisonText& text, const Cells& labels, bool may_cut) {
  constexpr std::size_t kLeastOfLabel = 30;
  Columns columns;
  const std::size_t label_width = std::max(widest(labels), display_width("run"));
  columns.add(label_width, may_cut ? kLeastOfLabel : label_width);
  for (const ShownSetting& shown : text.settings) {
    const std::size_t heading = display_width(shown.name);
    const std::size_t width = std::max(heading, widest(shown.values));
    columns.add(width, may_cut ? std::max(heading, kLeastOfValue) : width);
  }
  return columns;
}

void write_by_run(const ComparisonText& text, const Cells& labels, const Columns& columns) {
  Cells row{"run"};
  std::vector<Cursor> cursors;
  for (const ShownSetting& shown : text.settings) {
    row.push_back(shown.name);
    cursors.emplace_back(shown);
  }
  text.write_line(text.style.bold(columns.line(row)));
  for (const std::string& label : labels) {
    row[0] = label;
    for (std::size_t i = 0; i < cursors.size(); ++i) row[i + 1] = cursors[i].next();
    text.write_line(columns.line(row));
  }
}

std::vector<Cells> rows_by_setting(const ComparisonText& text, const Cells& headings) {
  std::vector<Cells> rows{{"setting"}};
  rows[0].insert(rows[0].end(), headings.begin(), headings.end());
  for (const ShownSetting& shown : text.settings) {
    Cells& row = rows.emplace_back(Cells{shown.name});
    Cursor cursor(shown);
    while (row.size() < rows[0].size()) row.emplace_back(cursor.next());
  }
  return rows;
}

Columns columns_by_setting(std::span<const Cells> rows) {
  constexpr std::size_t kLeastOfName = 36;
  constexpr std::size_t kLeast = 12;
  Columns columns;
  for (std::size_t i = 0; i < rows[0].size(); ++i) {
    std::size_t width = 0;
    for (const Cells& row : rows) width = std::max(width, display_width(row[i]));
    columns.add(width, i == 0 ? kLeastOfName : std::max(kLeast, display_width(rows[0][i])));
  }
  return columns;
}

void write_rows(const ComparisonText& text, std::span<const Cells> rows, const Columns& columns) {
  text.write_line(text.style.bold(columns.line(rows[0])));
  for (const Cells& row : rows.subspan(1)) text.write_line(columns.line(row));
}

/// Runs with long names get numbers, which a legend explains.
bool write_by_setting_if_room(const ComparisonText& text, const Cells& labels) {
  if (labels.size() * (Columns::kGap + 1) > text.width) return false;
  const bool is_numbered = widest(labels) > kLongestHeading;
  Cells headings = labels;
  for (std::size_t i = 0; is_numbered && i < labels.size(); ++i)
    headings[i] = concat("[", std::to_string(i + 1), "]");
  const std::vector<Cells> rows = rows_by_setting(text, headings);
  Columns columns = columns_by_setting(rows);
  if (!columns.fit(text.width)) return false;
  for (std::size_t i = 0; is_numbered && i < labels.size(); ++i)
    text.write_line(cut_to(concat(headings[i], " ", labels[i]), text.width));
  write_rows(text, rows, columns);
  return true;
}

}  // namespace

bool write_grid(const ComparisonText& text) {
  Cells labels;
  for (const std::string& label : text.labels) labels.push_back(printable(label));
  if (labels.size() == 2) {
    const std::vector<Cells> rows = rows_by_setting(text, labels);
    write_rows(text, rows, columns_by_setting(rows));
    return true;
  }
  Columns columns = columns_by_run(text, labels, false);
  if (!text.style.verbose && !columns.fit(text.width)) {
    labels = short_labels(text.labels);
    columns = columns_by_run(text, labels, true);
    if (!columns.fit(text.width)) return write_by_setting_if_room(text, labels);
  }
  write_by_run(text, labels, columns);
  return true;
}

}  // namespace trainargs
