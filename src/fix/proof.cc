#include "fix/proof.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "fix/outcome.h"
#include "fix/surroundings.h"
#include "model/same_run.h"
#include "project/configs/detect.h"
#include "syntax/editor.h"

namespace trainargs {
namespace {

/// Errors by rule and key, which an edit does not move as it does their positions.
using Errors = std::set<std::pair<Rule, std::string>>;
using Renames = std::map<std::string, std::string>;

Errors errors_in(const Diagnostics& findings, const Renames& renames = {}) {
  Errors errors;
  for (const Diagnostic& finding : findings.all()) {
    if (finding.severity != Severity::error) continue;
    const auto renamed = renames.find(finding.key);
    errors.emplace(finding.rule, renamed == renames.end() ? finding.key : renamed->second);
  }
  return errors;
}

Renames renames_in(Fixes fixes) {
  Renames renames;
  for (const Diagnostic* finding : fixes) {
    const std::string parent = finding->key.substr(0, finding->key.rfind('.') + 1);
    for (const Edit& edit : finding->fix) {
      if (edit.kind == Edit::Kind::rename)
        renames[finding->key] = concat(parent, edit.replacement.text());
    }
  }
  return renames;
}

bool has_key_at(const Config& config, const Span& key) {
  return std::ranges::any_of(config.command->flags,
                             [&](const Flag& flag) { return flag.name_span.begin == key.begin; });
}

Release newest_of(const CheckOptions& options) {
  return options.releases().empty() ? kLatest : options.releases().last();
}

/// One config before and after its edits.
class Trial {
 public:
  Trial(const Input& before, const Input& after, std::size_t index, const CheckOptions& options,
        const Renames& renames)
      : before_(before.configs[index]),
        after_(after.configs[index]),
        old_sources_(before.sources),
        new_sources_(after.sources),
        options_(options),
        renames_(renames) {}

  [[nodiscard]] Proven verdict(Fixes fixes, const Baseline& baseline, Proven at_best) const {
    const Errors old_errors = errors_in(baseline.checked, renames_);
    Diagnostics new_findings = judge(after_, new_sources_, options_.judging(newest_of(options_)));
    // As a rule the newest release settles it, which spares a search through all of them.
    const bool is_settled = std::ranges::includes(old_errors, errors_in(new_findings)) &&
                            std::ranges::all_of(fixes, [&](const Diagnostic* fixed) {
                              return baseline.by_newest.mentions(fixed->rule, fixed->key);
                            });
    if (!is_settled) new_findings = check(after_, new_sources_, options_);
    const Diagnostics& old_findings = is_settled ? baseline.by_newest : baseline.checked;
    const Errors new_errors = errors_in(new_findings);
    if (new_errors.size() > old_errors.size()) return Proven::harmful;
    for (const Diagnostic* fixed : fixes) {
      if (!is_cured(*fixed, old_findings, new_findings)) return Proven::harmful;
    }
    const bool is_safe = at_best == Proven::safe && std::ranges::includes(old_errors, new_errors) &&
                         still_starts(old_errors.size()) && runs_alike(new_errors.size());
    return is_safe ? Proven::safe : Proven::unsafe;
  }

 private:
  static bool is_cured(const Diagnostic& fixed, const Diagnostics& before,
                       const Diagnostics& after) {
    const auto is_alike = [&](const Diagnostic& found) {
      return found.rule == fixed.rule && found.key == fixed.key;
    };
    const auto left = std::ranges::count_if(after.all(), is_alike);
    return left == 0 || left < std::ranges::count_if(before.all(), is_alike);
  }

  [[nodiscard]] Errors errors_before(Release release) const {
    return errors_in(judge(before_, old_sources_, options_.judging(release)), renames_);
  }
  [[nodiscard]] Errors errors_after(Release release) const {
    return errors_in(judge(after_, new_sources_, options_.judging(release)));
  }

  // A file with errors runs nowhere, and nothing could then be shown of it. So a release counts as
  // running it if it has no more errors than `tolerated`, which is what the best release has.

  /// Whether each release that the project allows, or else the newest, runs it as it did.
  [[nodiscard]] bool still_starts(std::size_t tolerated) const {
    const ReleaseSet required =
        options_.releases().empty() ? ReleaseSet::of(kLatest) : options_.releases();
    for (const Release release : required) {
      const Errors old_errors = errors_before(release);
      if (old_errors.size() <= tolerated &&
          !std::ranges::includes(old_errors, errors_after(release)))
        return false;
    }
    return true;
  }

  /// Whether each release that takes it both before and after makes the same run of it.
  [[nodiscard]] bool runs_alike(std::size_t tolerated) const {
    if (differ_only_in_spelling(before_, after_)) return true;
    ReleaseSet releases = options_.releases().empty() ? all_releases() : options_.releases();
    if (before_.dialect == Dialect::fsdp) releases = releases & info(Field::fsdp_config).releases;
    if (framework_of(before_.dialect)) releases = ReleaseSet::of(releases.last());
    if (before_.dialect == Dialect::arguments && tolerated == 0)
      releases = releases & releases_with_fields(before_) & releases_with_fields(after_);
    for (const Release release : releases) {
      if (is_same_run(before_, after_, release, options_.extra_fields)) continue;
      const Errors new_errors = errors_after(release);
      // Where the edit cures an error, the run now starts where it did not.
      if (new_errors.size() <= tolerated &&
          std::ranges::includes(new_errors, errors_before(release)))
        return false;
    }
    return true;
  }

  const Config& before_;
  const Config& after_;
  const Sources& old_sources_;
  const Sources& new_sources_;
  const CheckOptions& options_;
  const Renames& renames_;
};

/// Whether the edits left one of a file's several configs as it was.
bool is_untouched(const Config& before, const Config& after) {
  return reads_as_edited(before.root, after.root, {}) &&
         (!before.command || std::ranges::equal(before.command->flags, after.command->flags, {},
                                                &Flag::name, &Flag::name));
}

}  // namespace

Prover::Prover(const Input& input, const CheckOptions& options, const Reread& reread)
    : input_(input),
      options_(options),
      reread_(reread),
      surroundings_(surroundings(input.sources[0])) {}

bool Prover::changes_only(const Input& after, std::span<const Edit> edits) const {
  if (!after.readable || after.configs.size() != input_.configs.size()) return false;
  for (std::size_t i = 0; i < after.configs.size(); ++i) {
    const Config& before = input_.configs[i];
    if (!reads_as_edited(before.root, after.configs[i].root, edits)) return false;
    // In a script, "${name}" is the shell's variable and not the flag.
    if (!before.command && !before.code && refers_to_edited_key(before.root, edits)) return false;
  }
  if (!reads_as_edited(input_.document, after.document, edits) ||
      refers_to_edited_key(input_.document, edits)) {
    return false;
  }
  return surroundings(after.sources[0]) == surroundings_;
}

/// Flags in an array may go to a second script, whose parser we know nothing of.
bool Prover::serves_several_programs(const Edit& edit) const {
  std::set<std::string_view> scripts;
  for (const Config& config : input_.configs) {
    if (config.command && std::ranges::any_of(edit.places, [&](const Place& place) {
          return place.key.known && has_key_at(config, place.key);
        })) {
      scripts.insert(config.command->script);
    }
  }
  return scripts.size() > 1;
}

const Baseline& Prover::baseline_of(std::size_t config) {
  const auto [found, is_new] = baselines_.try_emplace(config);
  if (is_new) {
    const Config& before = input_.configs[config];
    found->second = {check(before, input_.sources, options_),
                     judge(before, input_.sources, options_.judging(newest_of(options_)))};
  }
  return found->second;
}

Proof Prover::prove(Fixes fixes) {
  std::vector<Edit> edits;
  Proven verdict = Proven::safe;
  for (const Diagnostic* finding : fixes) {
    edits.insert(edits.end(), finding->fix.begin(), finding->fix.end());
    if (!finding->fix_is_safe) verdict = Proven::unsafe;
  }
  const Source& source = input_.sources[0];
  Splices splices = splices_for(source, edits);
  if (splices.empty()) return {};
  Input after = reread_(edited_file(source, std::move(splices)));
  if (!changes_only(after, edits)) return {};
  if (std::ranges::any_of(edits, [&](const Edit& edit) { return serves_several_programs(edit); }))
    verdict = Proven::unsafe;
  const Renames renames = renames_in(fixes);
  for (std::size_t i = 0; i < after.configs.size(); ++i) {
    if (after.configs.size() > 1 && is_untouched(input_.configs[i], after.configs[i])) continue;
    verdict = Trial(input_, after, i, options_, renames).verdict(fixes, baseline_of(i), verdict);
    if (verdict == Proven::harmful) return {};
  }
  return {verdict, std::move(after)};
}

}  // namespace trainargs
