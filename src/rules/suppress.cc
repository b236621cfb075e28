#include "rules/suppress.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/rules.h"

namespace trainargs {
namespace {

constexpr std::string_view kMarker = "trainargs: ignore";

bool comment_ignores(std::string_view line, Rule rule) {
  const std::size_t at = line.find(kMarker);
  if (at == std::string_view::npos || !contains(line.substr(0, at), "#")) return false;
  const std::string_view rest = line.substr(at + kMarker.size());
  return !rest.starts_with('[') ||
         among(split(rest.substr(0, rest.find(']')), "[, "), name_of(rule));
}

/// The line above the one that starts at `begin`, which moves up to it.
std::string_view line_above(std::string_view text, std::size_t& begin) {
  if (begin == 0) return {};
  const std::size_t end = begin - 1;
  begin = line_start(text, end);
  return trim(text.substr(begin, end - begin));
}

bool is_ignored_at(const Diagnostic& finding, const Source& source, std::size_t at) {
  const std::string_view text = source.text;
  std::size_t begin = line_start(text, at);
  if (comment_ignores(text.substr(begin, text.find('\n', at) - begin), finding.rule)) return true;
  std::string_view above = line_above(text, begin);
  while (source.syntax != Syntax::yaml && above.ends_with('\\')) above = line_above(text, begin);
  return above.starts_with('#') && comment_ignores(above, finding.rule);
}

/// A secret is reported where a variable gets it, and may be ignored where the variable is used.
bool is_ignored_at_a_use(const Diagnostic& finding, const Source& source, std::size_t at) {
  const std::string_view text = source.text;
  const std::size_t begin = line_start(text, at);
  const std::string_view before = text.substr(begin, at - begin);
  const std::vector<std::string_view> words = split(before.substr(0, before.rfind('=')));
  if (!contains(before, "=") || words.empty()) return false;
  for (const std::string& use : {concat("$", words.back()), concat("${", words.back())}) {
    for (at = text.find(use); at != std::string_view::npos; at = text.find(use, at + 1)) {
      if (is_ignored_at(finding, source, at)) return true;
    }
  }
  return false;
}

bool is_ignored_inline(const Diagnostic& finding, const Source& source) {
  const std::size_t at = std::min<std::size_t>(finding.span.begin, source.text.size());
  return is_ignored_at(finding, source, at) ||
         (finding.rule == Rule::secret_in_file && source.syntax == Syntax::shell &&
          is_ignored_at_a_use(finding, source, at));
}

}  // namespace

void suppress(Diagnostics& findings, std::span<const Rule> ignored, const Sources& sources) {
  if (findings.all().empty()) return;
  std::vector<bool> has_marker;
  for (const Source& source : sources)
    has_marker.push_back(source.syntax != Syntax::json && contains(source.text, kMarker));
  std::erase_if(findings.all(), [&](const Diagnostic& finding) {
    return std::ranges::find(ignored, finding.rule) != ignored.end() ||
           (finding.span.known && has_marker[finding.span.source] &&
            is_ignored_inline(finding, sources[finding.span.source]));
  });
}

}  // namespace trainargs
