#include "report/comparison_report.h"

#include <algorithm>

#include "value/json_text.h"
#include "value/utf8.h"

namespace trainargs {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::string aligned(const Table& table, const Style& style) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], count_code_points(row[i]));
  }
  std::string out;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i];
      if (i + 1 < row.size()) line.append(widths[i] + 2 - count_code_points(row[i]), ' ');
    }
    out += concat(&row == table.data() ? style.bold(line) : line, "\n");
  }
  return out;
}

std::string as_json(std::span<const std::string> labels, std::span<const Difference> rows,
                    Release release) {
  List differences;
  for (const Difference& row : rows) {
    List values;
    for (const Value* value : row.values) values.push_back(value ? *value : Value());
    differences.emplace_back(Mapping{{"key", row.key}, {"values", std::move(values)}});
  }
  return json_document(Mapping{{"report_version", kReportVersion},
                               {"release", name_of(release)},
                               {"runs", List(labels.begin(), labels.end())},
                               {"differences", std::move(differences)}},
                       true);
}

}  // namespace

std::string comparison_report(std::span<const std::string> labels, std::span<const Difference> rows,
                              Release release, const Style& style) {
  if (style.format == Format::json) return as_json(labels, rows, release);
  if (rows.empty()) return concat("no differences, as of Transformers ", name_of(release), "\n");
  const bool by_setting = labels.size() == 2;
  Table table((by_setting ? rows.size() : labels.size()) + 1,
              std::vector<std::string>((by_setting ? labels.size() : rows.size()) + 1));
  const auto cell = [&](std::size_t setting, std::size_t run) -> std::string& {
    return by_setting ? table[setting][run] : table[run][setting];
  };
  cell(0, 0) = by_setting ? "setting" : "run";
  for (std::size_t run = 0; run < labels.size(); ++run) cell(0, run + 1) = printable(labels[run]);
  for (std::size_t setting = 0; setting < rows.size(); ++setting) {
    cell(setting + 1, 0) = printable(rows[setting].key);
    for (std::size_t run = 0; run < labels.size(); ++run) {
      const Value* value = rows[setting].values[run];
      cell(setting + 1, run + 1) = value ? brief(*value) : "-";
    }
  }
  return concat(aligned(table, style), count_of(rows.size(), "difference"), ", as of Transformers ",
                name_of(release), "\n");
}

}  // namespace trainargs
