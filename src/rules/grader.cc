#include "rules/grader.h"

#include <utility>

namespace trainargs {

Severity grade(const Claim& claim) {
  if (claim.effect == Effect::note) return Severity::note;
  const bool is_certain = claim.holds_throughout() && !claim.is_guessed;
  return claim.is_failure() && is_certain ? Severity::error : Severity::warning;
}

Diagnostic& add_graded(Diagnostics& findings, const Claim& claim, Rule rule, std::string_view key,
                       const Span& span, std::string message) {
  Diagnostic& finding = findings.add(grade(claim), rule, key, span, std::move(message));
  finding.claim = claim;
  return finding;
}

}  // namespace trainargs
