#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "report/comparison_text.h"

namespace trainargs {
namespace {

constexpr std::size_t kLongestValue = 32;

/// The runs that have one value, or none.
struct Share {
  std::string_view value;
  std::size_t runs = 0;
  std::uint32_t first_run = 0;
};

struct Tally {
  const ShownSetting* shown;
  std::vector<Share> shares;  // the largest first
};

Tally tally_of(const ShownSetting& shown, std::size_t runs) {
  const Setting& setting = *shown.setting;
  // 3 and 3.0 are one value.
  std::map<std::int64_t, std::size_t> whole_numbers;
  std::vector<std::size_t> share_of;
  std::vector<Share> shares;
  for (const Value& value : setting.values) {
    const std::size_t own = shares.size();
    const double number = value.number().value_or(kLargestExact);
    const bool is_whole = std::abs(number) < kLargestExact && number == std::floor(number);
    share_of.push_back(
        is_whole ? whole_numbers.emplace(static_cast<std::int64_t>(number), own).first->second
                 : own);
    shares.push_back({shown.values[own]});
  }
  std::uint32_t first_without = 0;
  for (const Setting::Use use : setting.uses) {
    Share& share = shares[share_of[use.value]];
    if (share.runs++ == 0) share.first_run = use.run;
    if (use.run == first_without) ++first_without;
  }
  shares.push_back({kNoValue, runs - setting.uses.size(), first_without});
  std::erase_if(shares, [](const Share& share) { return share.runs == 0; });
  std::ranges::stable_sort(shares, std::greater(), &Share::runs);
  return {&shown, std::move(shares)};
}

/// `2e-05 (31), 5e-05 (20), 12 more`
std::string shares_text(std::span<const Share> shares, std::size_t room) {
  std::string text;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const std::string item = concat(i == 0 ? "" : ", ", cut_to(shares[i].value, kLongestValue),
                                    " (", std::to_string(shares[i].runs), ")");
    const auto rest = [&](std::size_t from) {
      return from == shares.size() ? ""
                                   : concat(", ", std::to_string(shares.size() - from), " more");
    };
    if (i > 0 && display_width(concat(text, item, rest(i + 1))) > room) return text + rest(i);
    text += item;
  }
  return text;
}

void write_tallies(const ComparisonText& text, std::span<const Tally> tallies) {
  constexpr std::size_t kNarrowest = 40;
  const std::size_t width = std::max(text.width, kNarrowest);
  std::vector<std::string> row{"setting", concat("values (in how many of the ",
                                                 std::to_string(text.labels.size()), " runs)")};
  std::size_t name_width = row[0].size();
  for (const Tally& tally : tallies)
    name_width = std::max(name_width, display_width(tally.shown->name));
  name_width = std::min(name_width, width * 2 / 5);
  const std::size_t room = width - name_width - Columns::kGap;
  Columns columns;
  columns.add(name_width);
  columns.add(room);
  text.write_line(text.style.bold(columns.line(row)));
  for (const Tally& tally : tallies) {
    row = {tally.shown->name, shares_text(tally.shares, room)};
    text.write_line(columns.line(row));
  }
  text.write_line("");
}

/// `name: key=value, key=value`, on as many lines as it takes.
void write_wrapped(const ComparisonText& text, const std::string& label,
                   std::span<const std::string> items) {
  constexpr std::string_view kIndent = "   ";
  constexpr std::size_t kNarrowest = 20;
  const std::size_t room = std::max(text.width, kNarrowest) - kIndent.size() - 2;
  std::string line = concat(cut_to(label, room), ":");
  for (const std::string& whole : items) {
    const std::string item = concat(" ", cut_to(whole, room), &whole == &items.back() ? "" : ",");
    if (display_width(line) + display_width(item) > text.width)
      text.write_line(std::exchange(line, std::string(kIndent)));
    line += item;
  }
  text.write_line(line);
}

using Runs = std::vector<std::uint32_t>;
/// Settings that the same runs have in common, as `key=value`.
using Groups = std::map<Runs, std::vector<std::string>>;

std::string assignment(const ShownSetting& shown, std::string_view value) {
  return concat(shown.name, "=", cut_to(value, kLongestValue));
}

Runs runs_with(const Setting& setting) {
  Runs runs;
  runs.reserve(setting.uses.size());
  for (const Setting::Use use : setting.uses) runs.push_back(use.run);
  return runs;
}

/// "108 runs, such as NAME"
std::string name_of_group(const Runs& runs, std::span<const std::string> labels) {
  if (runs.size() == 1) return labels[runs[0]];
  if (runs.size() == 2) return concat(labels[runs[0]], " and ", labels[runs[1]]);
  return concat(count_of(runs.size(), "run"), ", such as ", labels[runs[0]]);
}

void write_groups(const ComparisonText& text, std::string_view title, const Groups& groups) {
  if (groups.empty()) return;
  std::vector<const Groups::value_type*> ordered;
  ordered.reserve(groups.size());
  for (const auto& group : groups) ordered.push_back(&group);
  std::ranges::stable_sort(ordered, std::greater(),
                           [](const auto* group) { return group->first.size(); });
  const std::vector<std::string> labels = short_labels(text.labels);
  text.write_line(text.style.bold(title));
  for (const auto* group : ordered)
    write_wrapped(text, name_of_group(group->first, labels), group->second);
  text.write_line("");
}

}  // namespace

void write_summary(const ComparisonText& text) {
  const std::size_t runs = text.labels.size();
  std::vector<Tally> tallies;
  Groups apart;
  Groups partial;
  for (const ShownSetting& shown : text.settings) {
    Tally tally = tally_of(shown, runs);
    const bool has_two_sides = tallies.size() >= text.leading && tally.shares.size() == 2;
    if (has_two_sides && tally.shares[1].runs == 1) {
      const Share& single = tally.shares[1];
      apart[{single.first_run}].push_back(assignment(shown, single.value));
    } else if (has_two_sides && shown.setting->uses.size() < runs) {
      const std::string& value = shown.values[shown.setting->uses[0].value];
      partial[runs_with(*shown.setting)].push_back(assignment(shown, value));
    } else {
      tallies.push_back(std::move(tally));
    }
  }
  std::ranges::stable_sort(std::span(tallies).subspan(text.leading), {},
                           [](const Tally& tally) { return tally.shares[0].runs; });
  if (!tallies.empty()) write_tallies(text, tallies);
  write_groups(text, "alike in the runs that have them", partial);
  write_groups(text, "where one run differs from all others", apart);
  text.write_line("`trainargs list --columns A,B` shows settings run by run.");
}

}  // namespace trainargs
