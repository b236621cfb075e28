#include "report/listing_report.h"

#include <algorithm>
#include <array>

#include "base/utf8.h"
#include "catalog/rules.h"
#include "report/csv.h"

namespace trainargs {
namespace {

using ListedCells = std::vector<std::string>;

Value text_or_null(const std::string& text) { return text.empty() ? Value() : Value(text); }
Value secret_value(const ListedRun& run) {
  return run.has_secret ? Value(*run.has_secret) : Value();
}

void write_listing_json(const Listing& listing, const Output& output) {
  output(
      redact(concat("{\"report_version\": ", std::to_string(kReportVersion), ",\n \"runs\": [")));
  for (const ListedRun& run : listing.runs) {
    List releases;
    for (const Release release : run.releases) releases.emplace_back(name_of(release));
    Mapping settings;
    for (std::size_t i = 0; i < listing.columns.size(); ++i)
      settings.push_back({listing.columns[i], run.settings[i]});
    Value error;
    if (run.failure) error = Mapping{{"rule", name_of(*run.failure)}, {"message", run.cause}};
    std::string text = &run == listing.runs.data() ? "\n  " : ",\n  ";
    append_json(text,
                Mapping{{"path", run.label},
                        {"class", text_or_null(run.class_name)},
                        {"releases", std::move(releases)},
                        {"devices", run.size.devices_value()},
                        {"effective_batch_size", run.size.effective_value()},
                        {"secret", secret_value(run)},
                        {"settings", std::move(settings)},
                        {"error", std::move(error)}},
                true);
    output(redact(std::move(text)));
  }
  output(redact("]}\n"));
}

void write_csv(const Listing& listing, const Output& output) {
  List cells{"path", "class", "release", "devices", "effective_batch_size", "secret"};
  cells.insert(cells.end(), listing.columns.begin(), listing.columns.end());
  cells.emplace_back("error");
  output(redact(csv_line(cells)));
  for (const ListedRun& run : listing.runs) {
    // As a number, 4.50 would be 4.5.
    const std::string release = run.releases.empty() ? "" : concat("v", describe(run.releases));
    cells = {run.label,
             run.class_name,
             release,
             run.size.devices_value(),
             run.size.effective_value(),
             secret_value(run)};
    cells.insert(cells.end(), run.settings.begin(), run.settings.end());
    cells.emplace_back(run.failure ? concat(name_of(*run.failure), ": ", run.cause) : "");
    output(redact(csv_line(cells)));
  }
}

std::string cell_of(const Value& value) { return value.is_null() ? "-" : json_line(value); }

ListedCells row_of(const ListedRun& run, std::string label) {
  std::string name = printable(last_part(run.class_name, '.'));
  if (run.failure) name = concat("(", name_of(*run.failure), ")");
  const std::string_view secret = run.has_secret.value_or(false) ? "YES" : "no";
  ListedCells row{std::move(label), name.empty() ? "-" : name,
                  run.releases.empty() ? "-" : describe(run.releases),
                  cell_of(run.size.effective_value()), std::string(run.has_secret ? secret : "?")};
  for (const Value& value : run.settings) row.push_back(cell_of(value));
  return row;
}

std::string closing(const Listing& listing) {
  const auto with_secret = std::ranges::count_if(
      listing.runs, [](const ListedRun& run) { return run.has_secret.value_or(false); });
  const auto failed = std::ranges::count_if(
      listing.runs, [](const ListedRun& run) { return run.failure.has_value(); });
  return concat(count_of(listing.runs.size(), "run"),
                with_secret == 0 ? "" : concat(", ", std::to_string(with_secret), " with a secret"),
                failed == 0 ? "" : concat(", ", std::to_string(failed), " unreadable"), "\n");
}

/// The columns of every listing, and how far each may be cut.
struct FixedColumn {
  std::string_view name;
  std::size_t least;
};
constexpr std::size_t kUncut = 100;
constexpr std::array<FixedColumn, 5> kFixed{
    {{"run", 14}, {"class", 12}, {"release", kUncut}, {"batch", kUncut}, {"secret", kUncut}}};

Columns fitted_columns(std::span<const ListedCells> rows, const ListingLayout& layout) {
  constexpr std::size_t kClassColumn = 1;
  constexpr std::string_view kUsualClass = "Seq2SeqTrainingArguments";
  constexpr std::size_t kWideTerminal = 140;
  constexpr std::size_t kLeastOfSetting = 12;
  Columns columns;
  std::size_t total = 0;
  for (std::size_t i = 0; i < rows[0].size(); ++i) {
    std::size_t width = 0;
    for (const ListedCells& row : rows) width = std::max(width, display_width(row[i]));
    // One class with a long name should not crowd the settings out.
    if (i == kClassColumn && layout.width > 0 && layout.width < kWideTerminal)
      width = std::min(width, kUsualClass.size());
    const bool is_fixed = i < kFixed.size();
    if (!is_fixed && !layout.columns_were_chosen && layout.width > 0 &&
        total + width > layout.width)
      break;
    columns.add(width, is_fixed ? kFixed.at(i).least : kLeastOfSetting);
    total += width + Columns::kGap;
  }
  // On a terminal too narrow even for the run's name, the lines wrap.
  while (layout.width > 0 && !columns.fit(layout.width) && columns.count() > 1) columns.drop_last();
  return columns;
}

std::size_t write_listing_text(const Listing& listing, const Style& style,
                               const ListingLayout& layout, const Output& output) {
  std::vector<std::string> labels;
  labels.reserve(listing.runs.size());
  for (const ListedRun& run : listing.runs) labels.push_back(run.label);
  labels = short_labels(labels);
  std::vector<ListedCells> rows(1);
  for (const FixedColumn& column : kFixed) rows[0].emplace_back(column.name);
  for (const std::string& name : listing.columns) rows[0].push_back(printable(name));
  for (std::size_t i = 0; i < labels.size(); ++i)
    rows.push_back(row_of(listing.runs[i], std::move(labels[i])));
  const Columns columns = fitted_columns(rows, layout);
  for (const ListedCells& row : rows) {
    const std::string line = columns.line(row);
    output(redact(concat(&row == rows.data() ? style.bold(line) : line, "\n")));
  }
  output(redact(closing(listing)));
  const std::size_t wanted = layout.columns_were_chosen ? rows[0].size() : kFixed.size();
  return wanted - std::min(wanted, columns.count());
}

}  // namespace

std::size_t write_listing(const Listing& listing, const Style& style, const ListingLayout& layout,
                          const Output& output) {
  if (style.format == Format::text) return write_listing_text(listing, style, layout, output);
  (style.format == Format::json ? write_listing_json : write_csv)(listing, output);
  return 0;
}

}  // namespace trainargs
