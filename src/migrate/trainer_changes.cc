// Where the target's Trainer makes another run of the same settings.
#include <algorithm>

#include "base/text.h"
#include "migrate/draft.h"
#include "model/reading.h"
#include "model/trainer_ways.h"

namespace trainargs {
namespace {

Training as_it_ran(Reading& reading) {
  reading.construct_folded();
  Training training{reading.release(), {}};
  for (const Field field : kAllFields) training.settings[field] = &reading[field];
  return training;
}

/// Of an unknown model we warn if at most one of the families that we know is spared.
bool is_likely(const std::vector<Shift>& found, std::size_t families) {
  std::size_t affected = 0;
  for (const Shift& shift : found) affected += shift.families.size();
  return affected + 1 >= families;
}

void report(const Draft& draft, const TrainerChange& change, const Training& before,
            const Training& after, Diagnostics& findings) {
  if (change.affects == Affects::checkpoints) return;
  if (!is_touched(change, before) || !is_touched(change, after)) return;
  const std::vector<std::size_t> families =
      families_of(draft.config.architecture, before.release, after.release);
  const std::vector<Shift> found = shifts(change, before, after, families);
  for (const Shift& shift : found) {
    const bool warns = change.affects == Affects::training && &shift == found.data() &&
                       is_likely(found, families.size());
    const std::string models =
        shift.families.size() == families.size()
            ? ""
            : concat("for models like ", describe_families(shift.families), ", ");
    const std::string setting = compensation(change, shift, after);
    findings
        .add(warns ? Severity::warning : Severity::note, Rule::trainer_change,
             change.key ? name_of(*change.key) : "", change.key ? draft.span(*change.key) : Span(),
             concat(change.name, ": ", models, "Transformers ", name_of(before.release), " ",
                    shift.before, "; ", name_of(after.release), " ", shift.after))
        .with_help(setting.empty() ? std::string(change.help)
                                   : concat("`--set ", setting, "` keeps it as it was"));
  }
}

Diagnostics changes_from(const Draft& draft, Release source, const Training& after) {
  Reading reading(draft.config, source);
  const Training before = as_it_ran(reading);
  Diagnostics findings;
  for (const TrainerChange& change : kTrainerChanges)
    report(draft, change, before, after, findings);
  return findings;
}

std::string_view cause_of(const Diagnostic& finding) {
  return std::string_view(finding.message).substr(0, finding.message.find(':'));
}

/// A guess is no ground for a warning.
void note_for_assumed_source(Draft& draft, const Diagnostics& changes) {
  std::vector<std::string_view> causes;
  for (const Diagnostic& finding : changes.all()) {
    if (finding.severity == Severity::warning) causes.push_back(cause_of(finding));
  }
  if (causes.empty()) return;
  draft.findings
      .note(Rule::trainer_change, {}, {},
            concat("if this ran on Transformers ", name_of(draft.source),
                   ", it trains differently on ", name_of(draft.target), " (", join(causes, ", "),
                   ")"))
      .with_help("name the release that it ran on with `--from` to see how");
}

}  // namespace

void report_trainer_changes(Draft& draft) {
  if (!draft.is_moving() || draft.config.dialect != Dialect::arguments) return;
  const Training after{draft.target, draft.wanted};
  const Diagnostics nearest = changes_from(draft, draft.source, after);
  if (draft.is_assumed()) return note_for_assumed_source(draft, nearest);
  draft.findings.append(nearest);

  // The fields of a snapshot may fit several releases, between which the Trainer changed too.
  const ReleaseSet& sources = draft.result.source_releases;
  const Release farthest = draft.source == sources.last() ? sources.first() : sources.last();
  if (farthest == draft.source) return;
  Diagnostics further = changes_from(draft, farthest, after);
  for (Diagnostic& finding : further.all()) {
    if (std::ranges::count(nearest.all(), cause_of(finding), cause_of) > 0) continue;
    finding.message += concat(" (it may have run on any of ", describe(sources), ")");
    draft.findings.all().push_back(std::move(finding));
  }
}

}  // namespace trainargs
