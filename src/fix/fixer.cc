#include "fix/fixer.h"

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "fix/linked_fixes.h"

namespace trainargs {
namespace {

/// Each proof reads the whole file, so their number is bounded by its size.
std::size_t affordable_proofs(const Input& input) {
  constexpr std::size_t kFewest = 16;
  return std::clamp(limits::kProvedBytes / (input.sources[0].text.size() + 1), kFewest,
                    limits::kProofs);
}

void label(Diagnostic& finding, Proven verdict) {
  if (verdict == Proven::harmful) finding.fix.clear();
  finding.fix_is_safe = verdict == Proven::safe;
}

/// The fixes together if they hold together, else as many of the first as do.
std::pair<Proof, std::size_t> longest_sound_start(Prover prover, Fixes fixes, Proven least) {
  for (std::size_t count = fixes.size(); count > 0; count /= 2) {
    Proof proof = prover.prove(fixes.first(count));
    if (proof.verdict >= least) return {std::move(proof), count};
  }
  return {};
}

}  // namespace

void prove_fixes(const Input& input, Diagnostics& findings, const CheckOptions& options,
                 const Reread& reread) {
  prove_linked_fixes(input, findings, options);
  // The same fix in each command of a script is one proof, unless that proof fails.
  std::map<std::pair<Rule, std::string_view>, std::vector<Diagnostic*>> groups;
  for (Diagnostic& finding : findings.all()) {
    if (!finding.fix.empty() && !has_linked_fix(finding))
      groups[{finding.rule, finding.key}].push_back(&finding);
  }
  if (groups.empty()) return;
  Prover prover(input, options, reread);
  std::size_t left = affordable_proofs(input);
  const auto verdict_on = [&](std::span<Diagnostic* const> some) {
    if (left == 0) return Proven::harmful;
    --left;
    return prover.prove(std::vector<const Diagnostic*>(some.begin(), some.end())).verdict;
  };
  for (const auto& [name, group] : groups) {
    const Proven together = verdict_on(group);
    const bool is_as_claimed =
        together == Proven::safe ||
        (together == Proven::unsafe && std::ranges::none_of(group, &Diagnostic::fix_is_safe));
    for (Diagnostic* const& finding : group)
      label(*finding, is_as_claimed || group.size() == 1 ? together : verdict_on({&finding, 1}));
  }
}

std::optional<Fixed> make_fixes(const Input& input, const Diagnostics& findings, Proven least,
                                const CheckOptions& options, const Reread& reread,
                                const Examine& examine) {
  constexpr int kMostPasses = 50;
  std::optional<Fixed> fixed;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    std::vector<const Diagnostic*> chosen;
    for (const Diagnostic& finding : (fixed ? fixed->findings : findings).all()) {
      if (!finding.fix.empty() && !has_linked_fix(finding) &&
          (finding.fix_is_safe || least == Proven::unsafe))
        chosen.push_back(&finding);
    }
    if (chosen.empty()) break;
    auto [proof, count] =
        longest_sound_start(Prover(fixed ? fixed->input : input, options, reread), chosen, least);
    if (count == 0) break;
    Diagnostics left = examine(*proof.after);
    fixed = Fixed{std::move(*proof.after), std::move(left), count + (fixed ? fixed->count : 0)};
  }
  return fixed;
}

}  // namespace trainargs
