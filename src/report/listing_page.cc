#include "report/listing_page.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "base/json_text.h"
#include "report/page.h"
#include "report/table.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

/// The most common value of each setting, unless more runs lack it. A row then needs only a few.
Mapping usual_settings(const Listing& listing) {
  struct ValueCount {
    const Value* value;
    std::size_t count;
  };
  std::map<std::string_view, std::map<std::string, ValueCount>> tallies;
  for (const ListedRun& run : listing.runs) {
    if (!run.all_settings.mapping()) continue;
    for (const Entry& entry : *run.all_settings.mapping())
      ++tallies[entry.key]
            .try_emplace(json_line(entry.value), ValueCount{&entry.value, 0})
            .first->second.count;
  }
  Mapping usual;
  for (const auto& [key, values] : tallies) {
    const ValueCount& most = std::ranges::max_element(values, {}, [](const auto& one) {
                               return one.second.count;
                             })->second;
    std::size_t lacking = listing.runs.size();
    for (const auto& [text, tally] : values) lacking -= tally.count;
    if (most.count > lacking) usual.push_back({key, *most.value});
  }
  return usual;
}

Mapping unusual_settings(const Value& settings, const Mapping& usual) {
  Mapping unusual;
  if (!settings.mapping()) return unusual;
  for (const Entry& entry : *settings.mapping()) {
    const Entry* common = find_entry(usual, entry.key);
    if (common ? common->value != entry.value : !entry.value.is_null()) unusual.push_back(entry);
  }
  for (const Entry& common : usual) {
    if (!common.value.is_null() && !settings.find(common.key)) unusual.push_back({common.key, {}});
  }
  return unusual;
}

double to_four_digits(double number) {
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), number,
                                  std::chars_format::scientific, 3)
                        .ptr;
  return parse_float({text.data(), static_cast<std::size_t>(end - text.data())}).value_or(number);
}

/// Every how many points of a curve are drawn, so that a page of many runs stays a few megabytes.
std::size_t curve_stride(const Listing& listing) {
  constexpr std::size_t kMostPoints = 150'000;
  std::size_t points = 0;
  for (const ListedRun& run : listing.runs) points += run.losses.size();
  return 1 + points / kMostPoints;
}

PageRow page_row(const ListedRun& run, const std::string& label, const Mapping& usual,
                 std::size_t stride) {
  PageRow row{{label, run.failure ? run.cause : std::string(last_part(run.class_name, '.')),
               run.releases.empty() ? Value() : Value(describe(run.releases)),
               run.size.effective_value(),
               run.has_secret ? Value(*run.has_secret ? "YES" : "no") : Value(),
               run.losses.empty() ? Value() : Value(to_four_digits(run.losses.back().loss))}};
  row.cells.insert(row.cells.end(), run.settings.begin(), run.settings.end());
  constexpr double kMostSteps = 1e15;
  for (std::size_t i = 0; i < run.losses.size(); ++i) {
    if (i % stride != 0 && i + 1 != run.losses.size()) continue;
    const auto [step, loss] = run.losses[i];
    row.curve.insert(row.curve.end(), {static_cast<std::int64_t>(std::clamp(step, 0.0, kMostSteps)),
                                       to_four_digits(loss)});
  }
  row.settings = unusual_settings(run.all_settings, usual);
  return row;
}

}  // namespace

std::string listing_page(const Listing& listing) {
  List columns{"run", "class", "release", "batch", "secret", "last loss"};
  columns.insert(columns.end(), listing.columns.begin(), listing.columns.end());
  Page page(count_of(listing.runs.size(), "run"), std::move(columns));
  std::vector<std::string> labels;
  std::map<std::string, std::size_t> releases;
  for (const ListedRun& run : listing.runs) {
    labels.push_back(run.label);
    ++releases[run.releases.empty() ? "unknown" : describe(run.releases)];
  }
  labels = short_labels(labels);
  const Mapping usual = usual_settings(listing);
  const std::size_t stride = curve_stride(listing);
  for (std::size_t i = 0; i < labels.size(); ++i)
    page.add_row(Page::render(page_row(listing.runs[i], labels[i], usual, stride)));
  Digest digest;
  for (const auto& [sources, findings] : listing.findings) digest.add(sources, findings);
  page.add_fact("releases", counted(releases));
  page.add_fact("findings", digest.rules(Severity::warning));
  page.add_findings(digest, Severity::warning);
  page.set_usual_settings(usual);
  return page.html();
}

}  // namespace trainargs
