#include "compare/trainers.h"

#include "migrate/draft.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

/// The releases that it ran on, or was written for; empty if it does not tell.
ReleaseSet releases_of(const Config& config) {
  if (config.dialect != Dialect::arguments || !(config.is_snapshot || config.attested)) return {};
  return config.origin ? config.origin->target : source_releases(config);
}

}  // namespace

Diagnostics compare_trainers(const Config& first, const Config& second) {
  const ReleaseSet before = releases_of(first);
  const ReleaseSet after = releases_of(second);
  Diagnostics warnings;
  if (before.empty() || after.empty() || !(before & after).empty()) return warnings;
  const Release to = closest(after, before.last());
  const MigrateOptions options{.from = Stack::of(closest(before, to)), .to = Stack::of(to)};
  Migration migration;
  Draft draft(first, options, migration);
  draft_output(draft);
  report_trainer_changes(draft);
  for (Diagnostic& finding : migration.findings.all()) {
    if (finding.rule == Rule::trainer_change && finding.severity == Severity::warning)
      warnings.warning(finding.rule, finding.key, {}, std::move(finding.message));
  }
  return warnings;
}

}  // namespace trainargs
