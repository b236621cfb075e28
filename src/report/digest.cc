#include "report/digest.h"

#include <algorithm>

#include "base/utf8.h"
#include "catalog/rules.h"
#include "report/table.h"
#include "secrets/redacted.h"

namespace trainargs {
namespace {

constexpr std::size_t kMostPlaces = 3;

bool comes_first(const Digest::Kind& one, const Digest::Kind& other) {
  return std::pair(one.severity, one.count) > std::pair(other.severity, other.count);
}

std::string text_of(const Digest::Kind& kind, const Style& style) {
  if (style.format == Format::markdown) {
    return concat("- **", severity_name(kind.severity), "** `", name_of(kind.rule), "` ",
                  markdown_text(kind.message),
                  kind.help.empty() ? "" : concat(" (", markdown_text(kind.help), ")"), "\n  - in ",
                  markdown_text(kind.places()), "\n");
  }
  const std::string title = style.paint(
      kind.severity, concat(severity_name(kind.severity), "[", name_of(kind.rule), "]"));
  return concat(
      style.bold(printable(kind.first_places[0])), ": ", title, ": ", printable(kind.message), "\n",
      kind.help.empty() ? "" : concat("  ", style.bold("help"), ": ", printable(kind.help), "\n"),
      kind.count == 1 ? "" : concat("  also in ", printable(kind.places(1)), "\n"));
}

}  // namespace

std::string counted(const std::map<std::string, std::size_t>& counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts)
    parts.push_back(concat(name, " (", std::to_string(count), ")"));
  return join(parts, ", ");
}

std::string Digest::Kind::places(std::size_t first) const {
  const std::size_t more = count - first_places.size();
  return concat(join(std::span(first_places).subspan(first), ", "),
                more == 0 ? "" : concat(" and ", std::to_string(more), " more"));
}

Digest::Kind& Digest::kind_like(const Kind& one) {
  return kinds_
      .try_emplace({one.severity, one.rule, one.message, one.help},
                   Kind{one.severity, one.rule, one.message, one.help})
      .first->second;
}

std::vector<const Digest::Kind*> Digest::add(const Sources& sources, const Diagnostics& findings) {
  const auto safe = [&](const std::string& text) { return redact(text, sources).text(); };
  std::vector<const Kind*> kinds;
  for (const Diagnostic& finding : findings.all()) {
    Kind& kind =
        kind_like({finding.severity, finding.rule, safe(finding.message), safe(finding.help)});
    kinds.push_back(&kind);
    if (++kind.count > kMostPlaces) continue;
    const Source& source = sources.at(finding.span.source);
    const bool has_line = finding.span.known && !source.text.empty();
    kind.first_places.push_back(
        safe(has_line ? place_of(source.path, Locator(source), finding.span) : source.path));
  }
  return kinds;
}

void Digest::add(const Digest& more) {
  for (const auto& [name, one] : more.kinds_) {
    Kind& kind = kind_like(one);
    kind.count += one.count;
    for (const std::string& place : one.first_places) {
      if (kind.first_places.size() < kMostPlaces) kind.first_places.push_back(place);
    }
  }
}

std::vector<const Digest::Kind*> Digest::kinds(Severity least) const {
  std::vector<const Kind*> all;
  for (const auto& [name, kind] : kinds_) {
    if (kind.severity >= least) all.push_back(&kind);
  }
  std::ranges::stable_sort(
      all, [](const Kind* one, const Kind* other) { return comes_first(*one, *other); });
  return all;
}

std::string Digest::told(const Style& style, Severity least, Severity most) const {
  constexpr std::size_t kMostOfRule = 6;
  const bool tells_all = style.verbose || style.format == Format::markdown;
  std::string text;
  std::map<Rule, std::size_t> kinds_of_rule;
  std::size_t untold = 0;
  for (const Kind* kind : kinds(least)) {
    if (kind->severity > most) continue;
    if (tells_all || kind->severity == Severity::error ||
        ++kinds_of_rule[kind->rule] <= kMostOfRule) {
      text += text_of(*kind, style);
    } else {
      untold += kind->count;
    }
  }
  return untold == 0 ? text
                     : concat(text, "and ", count_of(untold, "rarer warning"),
                              ": -v or --report shows all\n");
}

std::vector<Digest::Kind> Digest::totals(Severity least) const {
  std::vector<Kind> all;
  for (const auto& [name, kind] : kinds_) {
    if (kind.severity < least) continue;
    if (all.empty() || all.back().rule != kind.rule || all.back().severity != kind.severity)
      all.push_back({kind.severity, kind.rule, {}, {}});
    all.back().count += kind.count;
  }
  std::ranges::stable_sort(all, comes_first);
  return all;
}

std::string Digest::statistics(Severity least) const {
  std::string text;
  for (const Kind& total : totals(least))
    text += concat(std::to_string(total.count), "\t", severity_name(total.severity), "\t",
                   name_of(total.rule), "\n");
  return text;
}

std::string Digest::rules(Severity least) const {
  std::vector<std::string> parts;
  for (const Kind& total : totals(least))
    parts.push_back(concat(std::to_string(total.count), " ", name_of(total.rule)));
  return join(parts, ", ");
}

}  // namespace trainargs
