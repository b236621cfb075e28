#include "rules/findings.h"

#include <set>

#include "base/text.h"
#include "catalog/library_tables.h"

namespace trainargs {

Finding& Finding::with_help(std::string text) {
  help = std::move(text);
  return *this;
}

Finding& Finding::with_more_help(std::string_view text) {
  if (!text.empty()) help += concat(help.empty() ? "" : "; ", text);
  return *this;
}

Finding& Finding::with_related(const Span& place, std::string label) {
  if (place.known) related.push_back({place, std::move(label)});
  return *this;
}

Finding& Finding::with_fix(Edit edit, bool safe) {
  fix.push_back(std::move(edit));
  fix_is_safe = fix_is_safe && safe;
  return *this;
}

Claim Finding::claim() const {
  const Prediction& said = prediction;
  if (said.library)
    return {said.effect, *said.library, said.versions, said.possible, !said.doubt.empty()};
  const ReleaseSet judged = release ? ReleaseSet::of(*release) : ReleaseSet();
  return {said.effect, Library::transformers, judged, judged, !said.doubt.empty()};
}

Finding& Findings::add(const Prediction& prediction, Rule rule, std::string_view key,
                       const Span& span, std::string message) {
  return all_.emplace_back(Finding{prediction.doubted(doubt_), rule, std::string(key), span,
                                   std::move(message), release_});
}

void Findings::add_new(const Findings& more) {
  std::set<std::pair<Rule, std::string>> said;
  for (const Finding& finding : all_) said.emplace(finding.rule, finding.key);
  for (const Finding& finding : more.all_) {
    if (!said.contains({finding.rule, finding.key})) all_.push_back(finding);
  }
}

}  // namespace trainargs
