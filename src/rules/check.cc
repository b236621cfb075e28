#include "rules/check.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "rules/across_releases.h"
#include "rules/code/allowed_versions.h"
#include "rules/launch/launch_rules.h"
#include "rules/rules.h"
#include "rules/weigh.h"

namespace trainargs {
namespace {

/// The oldest version that takes the setting, if the finding is only about versions before that.
std::optional<Release> oldest_needed(const Finding& finding, const Stack& stack) {
  const Claim claim = finding.claim();
  if (!claim.is_failure() || !finding.prediction.library || !stack.has(claim.library))
    return std::nullopt;
  const ReleaseSet taking = all_versions(claim.library) - claim.versions;
  const ReleaseSet failing = claim.versions & claim.possible;
  if (taking.empty() || failing.empty() || failing.last() > taking.first()) return std::nullopt;
  return taking.first();
}

void add_findings(const Config& config, const Sources& sources, const CheckOptions& options,
                  const Stack& allowed, Diagnostics& findings, Needs* needs) {
  for (Finding& finding : predict_across_releases(config, sources, options, allowed)) {
    const std::optional<Release> oldest =
        needs ? oldest_needed(finding, options.stack) : std::nullopt;
    Diagnostic graded = weigh(std::move(finding), {&config, &sources, &allowed});
    const Claim& claim = graded.claim;
    const bool is_unmet = oldest && options.stack[claim.library].last() < *oldest;
    const bool is_loose_floor = oldest && !is_unmet && !claim.holds_throughout();
    if (is_unmet || is_loose_floor) {
      needs->push_back(
          {claim.library, *oldest, graded.key, graded.span, is_unmet, claim.is_guessed});
    }
    if (!is_loose_floor) findings.all().push_back(std::move(graded));
  }
}

/// Findings at one place stay in the order in which the rules ran.
void sort_and_merge(std::vector<Diagnostic>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Diagnostic& found) {
    return std::pair(found.span.source, found.span.begin);
  });
  // Several commands of a script may share a variable or a linked file.
  std::set<std::tuple<std::uint8_t, std::uint32_t, Rule, std::string>> seen;
  std::erase_if(findings, [&](const Diagnostic& found) {
    return !seen.emplace(found.span.source, found.span.begin, found.rule, found.message).second;
  });
}

}  // namespace

Diagnostics judge(const Config& config, const Sources& sources, const Judging& judging) {
  return weigh(predict(config, sources, judging), {&config, &sources});
}

Diagnostics check(const Config& config, const Sources& sources, const CheckOptions& options) {
  Diagnostics findings;
  add_findings(config, sources, options, {}, findings, nullptr);
  return findings;
}

Diagnostics check(const Input& input, const CheckOptions& options, Needs* needs) {
  Diagnostics findings = input.findings;
  const Stack allowed = versions_allowed_by_code(input, options);
  Findings of_files;  // these hold whoever names the file
  for (const Config& config : input.configs) {
    add_findings(config, input.sources, options, allowed, findings, needs);
    check_linked_launch_config(config, input.sources, options.stack, of_files);
  }
  if (input.module) add_findings(*input.module, input.sources, options, allowed, findings, needs);
  if (input.readable) check_encoding(input.sources, of_files);
  findings.append(weigh(of_files, {.sources = &input.sources}));
  sort_and_merge(findings.all());
  return findings;
}

}  // namespace trainargs
