#include "report/upgrade_report.h"

#include <algorithm>

#include "base/utf8.h"
#include "catalog/rules.h"
#include "report/check_report.h"
#include "report/page.h"
#include "secrets/redacted.h"

namespace trainargs {
namespace {

using Items = std::vector<UpgradeItem>;

void add_item(Items& items, const Diagnostic& finding, std::string place, const Sources& sources) {
  const auto shown = [&](const std::string& text) {
    return std::string(redact(text, sources).text());
  };
  UpgradeItem item{std::string(name_of(finding.rule)), shown(finding.message), shown(finding.help)};
  if (!finding.fix.empty()) item.fix = finding.fix_is_safe ? "safe" : "unsafe";
  auto same = std::ranges::find_if(items, [&](const UpgradeItem& other) {
    return std::tie(other.message, other.help, other.fix) ==
           std::tie(item.message, item.help, item.fix);
  });
  if (same == items.end()) same = items.insert(same, std::move(item));
  if (std::ranges::count(same->places, place) == 0) same->places.push_back(std::move(place));
}

bool tells_of_another_run(const Diagnostic& finding) {
  return finding.rule == Rule::trainer_change || finding.rule == Rule::replaced_value ||
         finding.rule == Rule::changed_default || finding.rule == Rule::unread_file;
}

/// "a.py:3, b.py:9 and 2 more".
std::string places_of(const UpgradeItem& item, const Style& style) {
  constexpr std::size_t kMostNamed = 3;
  const std::size_t named =
      style.verbose ? item.places.size() : std::min(item.places.size(), kMostNamed);
  const std::string text = join(std::span(item.places).first(named), ", ");
  return named == item.places.size()
             ? text
             : concat(text, " and ", std::to_string(item.places.size() - named), " more");
}

std::string section(std::string_view title, const Items& items, Style style, bool names_all) {
  if (items.empty()) return {};
  style.verbose = style.verbose || names_all;
  const bool is_markdown = style.format == Format::markdown;
  const auto shown = [&](std::string_view text) {
    return is_markdown ? markdown_text(text) : printable(text);
  };
  std::string text =
      is_markdown ? concat("\n## ", title, "\n\n") : concat("\n", style.bold(title), "\n");
  for (const UpgradeItem& item : items) {
    text += concat(is_markdown ? "- " : "  ", shown(places_of(item, style)), ": ",
                   shown(item.message), "\n");
    const std::string help =
        concat(item.help, item.fix.empty() ? "" : " (`--unsafe-fixes` does it)");
    if (!help.empty()) text += concat(is_markdown ? "  - " : "    ", shown(trim(help)), "\n");
  }
  return text;
}

List items_as_json(const Items& items) {
  List all;
  for (const UpgradeItem& item : items) {
    Mapping members{{"rule", item.rule},
                    {"message", item.message},
                    {"help", item.help},
                    {"places", List(item.places.begin(), item.places.end())}};
    if (!item.fix.empty()) members.push_back({"fix", item.fix});
    all.emplace_back(std::move(members));
  }
  return all;
}

}  // namespace

UpgradeSummary UpgradeSummary::of(const Upgrade& upgrade) {
  UpgradeSummary summary{join(upgrade.sources, "; "), describe(upgrade.target)};
  if (!upgrade.reachable.empty()) summary.reachable = spell(upgrade.reachable);
  for (const CheckedFile& file : upgrade.report.files) {
    if (file.revision) {
      ++summary.files;
      for (const MadeFix& made : file.revision->fixes) {
        add_item(summary.changed, made.finding, made.place, {file.revision->before});
        if (!made.finding.fix_is_safe)
          add_item(summary.different, made.finding, made.place, {file.revision->before});
        const Diagnostic after{.rule = Rule::trainer_change, .message = made.finding.consequence};
        if (!after.message.empty())
          add_item(summary.different, after, made.place, {file.revision->before});
      }
    }
    for (const Diagnostic& finding : file.findings.all()) {
      if (!is_left_for_a_person(finding) && !tells_of_another_run(finding)) continue;
      const Source& source = file.sources[finding.span.source];
      add_item(
          is_left_for_a_person(finding) ? summary.left : summary.different, finding,
          finding.span.known ? place_of(source.path, Locator(source), finding.span) : source.path,
          file.sources);
    }
  }
  return summary;
}

std::string upgrade_page(const Upgrade& upgrade, const UpgradeSummary& summary) {
  Page page(concat("Upgrade to ", summary.to), {"file", "changes"});
  page.add_fact("from", summary.from);
  page.add_fact("changed", count_of(summary.files, "file"));
  page.add_fact("left for you",
                summary.left.empty() ? "nothing" : count_of(summary.left.size(), "thing"));
  page.add_fact("reachable without them", summary.reachable);
  for (const auto& [title, items] : {std::pair{"Left for you", &summary.left},
                                     {"Will train differently", &summary.different},
                                     {"Changed", &summary.changed}}) {
    for (const UpgradeItem& item : *items)
      page.add_finding(title, item.rule, item.message, item.help, join(item.places, ", "));
  }
  for (const CheckedFile& file : upgrade.report.files) {
    if (!file.revision) continue;
    const Source& before = file.revision->before;
    page.add_row(Page::render(
        {{before.path, static_cast<std::int64_t>(file.revision->fixes.size())}, fix_patch(file)},
        {before}));
  }
  return page.html();
}

std::string upgrade_report(const UpgradeSummary& summary, const Style& style) {
  if (style.format == Format::json) {
    return json_document(
        Mapping{{"report_version", kReportVersion},
                {"from", summary.from.empty() ? Value() : Value(summary.from)},
                {"to", summary.to},
                {"changed", items_as_json(summary.changed)},
                {"different", items_as_json(summary.different)},
                {"left", items_as_json(summary.left)},
                {"reachable", summary.reachable.empty() ? Value() : Value(summary.reachable)}});
  }
  std::string text;
  if (!style.quiet) {
    text = concat(style.format == Format::markdown ? "# " : "", "Upgrade to ", summary.to, "\n",
                  summary.from.empty() ? "" : concat("from ", summary.from, "\n"),
                  section(concat("Changed in ", count_of(summary.files, "file")), summary.changed,
                          style, false),
                  section("Will train differently", summary.different, style, false));
  }
  text += section("Left for you", summary.left, style, true);
  if (!summary.reachable.empty())
    text +=
        concat("\nThe newest stack that needs none of these edits: --to ", summary.reachable, "\n");
  if (summary.left.empty() && !style.quiet)
    text += summary.files == 0 ? "\nNothing to change.\n" : "\nNothing is left for you.\n";
  return text;
}

}  // namespace trainargs
