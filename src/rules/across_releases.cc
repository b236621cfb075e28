#include "rules/across_releases.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

/// The releases that could run the config as written: they have its fields, and ignore no FSDP key
/// that would make it another run.
ReleaseSet plausible_releases(const Config& config) {
  const bool standalone = config.dialect == Dialect::fsdp;
  ReleaseSet releases =
      standalone ? info(Field::fsdp_config).releases : releases_with_fields(config);
  const Value* block = config.fsdp_keys();
  const auto require = [&](ReleaseSet needed) {
    if (!(releases & needed).empty()) releases = releases & needed;
  };
  if (config.linked(Link::launch_config))
    require(releases_reading(FsdpKey::activation_checkpointing));
  if (!block || !block->mapping()) return releases;
  for (const Entry& entry : *block->mapping()) {
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    if (key != FsdpKey::version && key != FsdpKey::activation_checkpointing) continue;
    ReleaseSet reading;
    for (const Release release : releases) {
      if (trainer_reads(*key, entry.key, release, standalone || config.linked(Link::fsdp_config))) {
        reading = reading | ReleaseSet::of(release);
      }
    }
    require(reading);
  }
  return releases;
}

/// Whether the run fails by the rule's word. Links are the same on every release, and so are left
/// out.
bool fails(const Finding& finding) {
  const Claim claim = finding.claim();
  return claim.is_failure() && claim.holds_throughout() && !claim.is_guessed;
}

/// The crashes, then the lost settings: a release that starts the run fits better than any other.
using Misfit = std::pair<std::size_t, std::size_t>;

struct Verdict {
  Findings findings;
  Misfit misfit{};
  std::set<std::pair<Rule, std::string>> failures{};
  NameSet failing_keys{};

  [[nodiscard]] bool fails_at(const Finding& other) const {
    return other.key.empty() ? failures.contains({other.rule, ""})
                             : failing_keys.contains(other.key);
  }
};

/// Judges one config, on each release at most once.
class Verdicts {
 public:
  Verdicts(const Config& config, const Sources& sources, const CheckOptions& options)
      : config_(config), sources_(sources), options_(options) {}

  const Verdict& on(Release release) {
    const auto [known, is_new] = verdicts_.try_emplace(release);
    Verdict& verdict = known->second;
    if (!is_new) return verdict;
    verdict.findings = predict(config_, sources_, options_.judging(release));
    for (const Finding& finding : verdict.findings.all()) {
      if (!fails(finding)) continue;
      ++(finding.prediction.effect == Effect::crash ? verdict.misfit.first : verdict.misfit.second);
      verdict.failures.emplace(finding.rule, finding.key);
      verdict.failing_keys.insert(finding.key);
    }
    return verdict;
  }

  /// The one of `others` that fits better than `newest`, or else that.
  Release best_fit(Release newest, ReleaseSet others) {
    const ReleaseSet with_fields = before_removals(newest);
    const ReleaseSet likely = others & with_fields;
    // Most old configs pass in the last release that has their fields, which spares the later ones.
    if (!likely.empty() && on(likely.last()).failures.empty()) return likely.last();
    Release best = newest;
    for (; !others.empty() && !on(best).failures.empty();
         others = others - ReleaseSet::of(others.last())) {
      if (on(others.last()).misfit < on(best).misfit) best = others.last();
    }
    // Where an old name has a wrong value too, the value is what every release refuses.
    const bool value_is_at_fault = best == newest && !likely.empty() &&
                                   !with_fields.contains(newest) &&
                                   on(likely.last()).failing_keys == on(newest).failing_keys;
    return value_is_at_fault ? likely.last() : best;
  }

  /// All releases on which the finding's setting fails, for whatever cause.
  ReleaseSet failing_at(const Finding& finding) {
    ReleaseSet failing;
    for (const Release release : all_releases()) {
      if (on(release).fails_at(finding)) failing = failing | ReleaseSet::of(release);
    }
    return failing;
  }

 private:
  /// The releases that still have each field whose removal is a failure on `release`.
  ReleaseSet before_removals(Release release) {
    ReleaseSet releases = all_releases();
    for (const auto& [rule, key] : on(release).failures) {
      const std::optional<Field> field = rule == Rule::removed_key ? find_field(key) : std::nullopt;
      if (field) releases = releases & info(*field).releases;
    }
    return releases;
  }

  const Config& config_;
  const Sources& sources_;
  const CheckOptions& options_;
  std::map<Release, Verdict> verdicts_;
};

/// Records that a possible release does not fail in this way.
void spare(Finding& finding, Release release) {
  const Claim claim = finding.claim();
  const ReleaseSet spared = ReleaseSet::of(release);
  const ReleaseSet judged = ReleaseSet::of(*finding.release);
  const ReleaseSet holding = claim.library == Library::transformers ? claim.versions : judged;
  finding.prediction =
      finding.prediction.on(Library::transformers, holding - spared, judged | spared);
}

/// The rules for these go by the versions of another library, or weigh the releases themselves.
bool needs_one_pass(const Config& config) {
  return config.dialect == Dialect::deepspeed || framework_of(config.dialect) ||
         config.dialect == Dialect::code;
}

}  // namespace

std::vector<Finding> predict_across_releases(const Config& config, const Sources& sources,
                                             const CheckOptions& options, const Stack& allowed) {
  const ReleaseSet named = options.releases();
  const Release newest = named.empty() ? kLatest : named.last();
  const Release oldest = named.empty() ? newest : named.first();
  Verdicts verdicts(config, sources, options);
  if (needs_one_pass(config)) return verdicts.on(newest).findings.all();

  Release best = newest;
  if (!verdicts.on(newest).failures.empty()) {
    ReleaseSet others = named.empty() ? plausible_releases(config) : named;
    if (others.empty()) others = all_releases();
    if (allowed.has(Library::transformers)) others = others & allowed[Library::transformers];
    best = verdicts.best_fit(newest, others - ReleaseSet::of(newest));
  }
  // Under a pin it matters whether other releases would do better.
  const bool is_pinned = !named.empty() && (oldest != newest || !options.has_target);
  const auto traced = [&](Finding finding) {
    if (is_pinned && !finding.prediction.library && fails(finding)) {
      finding.prediction = finding.prediction.on(
          Library::transformers, verdicts.failing_at(finding), ReleaseSet::of(*finding.release));
    }
    return finding;
  };

  // A range refuses what is too old at its one end, and what is too new at its other.
  std::vector<Finding> of_ends;
  std::set<std::pair<Rule, std::string>> told = verdicts.on(best).failures;
  std::set<std::pair<Rule, std::string>> outdone;
  for (const Release end : {newest, oldest}) {
    const Verdict& verdict = verdicts.on(end);
    for (const Finding& finding : verdict.findings.all()) {
      if (!fails(finding) || told.contains({finding.rule, finding.key})) continue;
      Finding& added = of_ends.emplace_back(traced(finding));
      spare(added, best);
      if (finding.rule != Rule::removed_key)
        added.message += concat(" (Transformers ", name_of(best), " takes it)");
      // One finding for one key: that it is gone says more than that it was going.
      for (const Rule rule : {Rule::deprecated_key, Rule::ignored_key, finding.rule})
        outdone.emplace(rule, finding.key);
    }
    told.insert(verdict.failures.begin(), verdict.failures.end());
  }

  std::vector<Finding> findings;
  for (const Finding& finding : verdicts.on(best).findings.all()) {
    if (!fails(finding) && outdone.contains({finding.rule, finding.key})) continue;
    Finding& added = findings.emplace_back(traced(finding));
    // Where even the best release crashes, all do. A setting is lost only where it is.
    if (fails(finding) && finding.prediction.effect == Effect::lost_setting &&
        !verdicts.on(newest).fails_at(finding)) {
      spare(added, newest);
    }
  }
  findings.insert(findings.end(), of_ends.begin(), of_ends.end());
  return findings;
}

}  // namespace trainargs
