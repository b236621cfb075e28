// A file with errors runs nowhere, and nothing could then be shown of it. So a version counts as
// running it if it has no more failures than `tolerated`, which is what the best version has.
#include "fix/trial.h"

#include <algorithm>

#include "base/text.h"
#include "model/same_run.h"
#include "project/configs/detect.h"
#include "rules/missing_names.h"

namespace trainargs {
namespace {

/// Those that rest on a guess too: a fix must not count on the guess being wrong.
FindingNames failures_in(const Diagnostics& findings,
                         const std::map<std::string, std::string>& renames = {}) {
  FindingNames failures;
  for (const Diagnostic& finding : findings.all()) {
    if (!finding.claim.is_failure() || !finding.claim.holds_throughout()) continue;
    const auto renamed = renames.find(finding.key);
    failures.emplace(finding.rule, renamed == renames.end() ? finding.key : renamed->second);
  }
  return failures;
}

bool is_sure_to_crash(const Diagnostics& findings) {
  return std::ranges::any_of(findings.all(), [](const Diagnostic& finding) {
    return finding.claim.effect == Effect::crash && finding.severity == Severity::error;
  });
}

bool is_cured(const FindingNames::value_type& fixed, const Diagnostics& before,
              const Diagnostics& after) {
  const auto is_alike = [&](const Diagnostic& found) {
    return found.rule == fixed.first && found.key == fixed.second;
  };
  const auto left = std::ranges::count_if(after.all(), is_alike);
  return left == 0 || left < std::ranges::count_if(before.all(), is_alike);
}

Release newest_of(const CheckOptions& options) {
  return options.releases().empty() ? kLatest : options.releases().last();
}

}  // namespace

Intent::Intent(Fixes fixes) {
  for (const Diagnostic* finding : fixes) {
    cured.emplace(finding->rule, finding->key);
    libraries.insert(finding->claim.library);
    const std::string parent = finding->key.substr(0, finding->key.rfind('.') + 1);
    for (const Edit& edit : finding->fix) {
      if (edit.kind == Edit::Kind::rename)
        renames[finding->key] = concat(parent, edit.replacement.text());
    }
  }
}

Baseline Baseline::of(const Config& config, const Sources& sources, const CheckOptions& options) {
  return {check(config, sources, options),
          judge(config, sources, options.judging(newest_of(options)))};
}

Diagnostics Trial::judge_on(const Side& side, Library library, Release version) const {
  CheckOptions one = options_;
  one.stack.set(library, ReleaseSet::of(version));
  const Release release = one.stack.possible(Library::transformers).last();
  return judge(side.config, side.sources, one.judging(release));
}

/// The first of the possible versions that no longer runs it as it did; empty if there is none.
std::string Trial::version_lost(std::size_t tolerated) const {
  std::set<Library> libraries = intent_.libraries;
  const std::string_view package =
      std::string_view(before_.config.class_name).substr(0, before_.config.class_name.find('.'));
  if (const std::optional<Library> of_class = find_library(package)) libraries.insert(*of_class);
  if (before_.config.dialect == Dialect::accelerate) libraries = {Library::accelerate};
  for (const Library library : libraries) {
    ReleaseSet versions = options_.stack.possible(library);
    if (library == Library::transformers && before_.config.dialect == Dialect::fsdp)
      versions = versions & info(Field::fsdp_config).releases;
    for (const Release version : versions) {
      const FindingNames failures = failures_in(judge_on(after_, library, version));
      if (failures.empty()) continue;
      const Diagnostics old = judge_on(before_, library, version);
      const FindingNames old_failures = failures_in(old, intent_.renames);
      const bool could_run = old_failures.size() <= tolerated || !is_sure_to_crash(old);
      if (could_run && !std::ranges::includes(old_failures, failures))
        return concat(info(library).title, " ", info(library, version).first);
    }
  }
  return {};
}

/// The first release that takes it both before and after, and makes another run of it.
std::string Trial::release_changed(std::size_t tolerated) const {
  const Config& before = before_.config;
  ReleaseSet releases = options_.releases().empty() ? all_releases() : options_.releases();
  if (before.dialect == Dialect::fsdp) releases = releases & info(Field::fsdp_config).releases;
  if (framework_of(before.dialect)) releases = ReleaseSet::of(releases.last());
  if (before.dialect == Dialect::arguments && tolerated == 0)
    releases = releases & releases_with_fields(before) & releases_with_fields(after_.config);
  for (const Release release : releases) {
    if (is_same_run(before, after_.config, release, options_.extra_fields)) continue;
    const FindingNames failures = failures_in(judge_on(after_, Library::transformers, release));
    // Where the edit cures an error, the run now starts where it did not.
    if (failures.size() <= tolerated &&
        std::ranges::includes(
            failures,
            failures_in(judge_on(before_, Library::transformers, release), intent_.renames))) {
      return concat("Transformers ", name_of(release));
    }
  }
  return {};
}

Proof Trial::verdict(const Baseline& baseline, Proof at_best) const {
  const FindingNames old_failures = failures_in(baseline.checked, intent_.renames);
  Diagnostics findings =
      judge(after_.config, after_.sources, options_.judging(newest_of(options_)));
  // As a rule the newest release settles it, which spares a search through all of them.
  const bool is_settled = std::ranges::includes(old_failures, failures_in(findings)) &&
                          std::ranges::all_of(intent_.cured, [&](const auto& fixed) {
                            return baseline.by_newest.mentions(fixed.first, fixed.second) ||
                                   !baseline.checked.mentions(fixed.first, fixed.second);
                          });
  if (!is_settled) findings = check(after_.config, after_.sources, options_);
  const Diagnostics& old_findings = is_settled ? baseline.by_newest : baseline.checked;
  const FindingNames failures = failures_in(findings);
  const bool cures_all = std::ranges::all_of(
      intent_.cured, [&](const auto& fixed) { return is_cured(fixed, old_findings, findings); });
  if (failures.size() > old_failures.size() || !cures_all) return {};
  if (at_best.verdict != Proven::safe) return at_best;
  if (!std::ranges::includes(old_failures, failures)) return {Proven::unsafe};
  if (const std::string lost = version_lost(old_failures.size()); !lost.empty()) {
    return {Proven::unsafe, refusal_of_fix(lost, options_.has_target)};
  }
  const bool is_a_move = std::ranges::all_of(
      intent_.cured, [](const auto& fixed) { return moves_a_run(fixed.first); });
  if (is_a_move || differ_only_in_spelling(before_.config, after_.config)) return at_best;
  const std::string changed = release_changed(failures.size());
  return changed.empty() ? at_best
                         : Proof{Proven::unsafe, concat("the fix changes the run on ", changed)};
}

}  // namespace trainargs
