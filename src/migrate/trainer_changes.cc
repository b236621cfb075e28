// Where the target's Trainer makes another run of the same settings.
#include <algorithm>

#include "base/text.h"
#include "migrate/draft.h"
#include "model/reading.h"
#include "model/trainer_ways.h"

namespace trainargs {
namespace {

/// The changes speak of a renamed field by its new name, which an old release may lack.
Training under_new_names(Release release, Settings settings) {
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.step == StepKind::rename && has(release, deprecation.field) &&
        !has(release, deprecation.successor)) {
      settings[deprecation.successor] = settings[deprecation.field];
    }
  }
  return {release, settings};
}

Training as_it_ran(Reading& reading) {
  reading.construct_folded();
  Settings settings{};
  for (const Field field : kAllFields) settings[field] = &reading[field];
  return under_new_names(reading.release(), settings);
}

/// Of an unknown model we warn if at most one of the families that we know is spared.
bool is_likely(const std::vector<Shift>& found, std::size_t families) {
  std::size_t affected = 0;
  for (const Shift& shift : found) affected += shift.families.size();
  return affected + 1 >= families;
}

std::vector<std::size_t> families_in_question(const Draft& draft, const Training& before) {
  return families_of(draft.config.architecture, before.release, draft.target);
}

std::vector<Shift> shifts_of_run(const TrainerChange& change, const Training& before,
                                 const Training& after, const std::vector<std::size_t>& families) {
  const bool matters = change.affects != Affects::checkpoints && is_touched(change, before) &&
                       is_touched(change, after);
  return matters ? shifts(change, before, after, families) : std::vector<Shift>();
}

std::string describe_shift(const Shift& shift, const Training& before, const Training& after) {
  return concat("Transformers ", name_of(before.release), " ", shift.before, "; ",
                name_of(after.release), " ", shift.after);
}

void report(const Draft& draft, const TrainerChange& change, const Training& before,
            const Training& after, Diagnostics& findings) {
  const std::vector<std::size_t> families = families_in_question(draft, before);
  const std::vector<Shift> found = shifts_of_run(change, before, after, families);
  for (const Shift& shift : found) {
    const bool warns = change.affects == Affects::training && &shift == found.data() &&
                       is_likely(found, families.size());
    const std::string models =
        shift.families.size() == families.size()
            ? ""
            : concat("for models like ", describe_families(shift.families), ", ");
    const std::optional<Remedy> remedy = compensation(change, shift, after);
    findings
        .add(warns ? Severity::warning : Severity::note, Rule::trainer_change,
             change.key ? name_of(*change.key) : "", change.key ? draft.span(*change.key) : Span(),
             concat(change.name, ": ", models, describe_shift(shift, before, after)))
        .with_help(remedy
                       ? concat("`--set ", remedy->key, "=", remedy->json, "` keeps it as it was")
                       : std::string(change.help));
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

void compensate_for_trainer(Draft& draft) {
  if (!draft.is_moving() || draft.is_assumed() || draft.config.dialect != Dialect::arguments ||
      draft.options.new_defaults || !draft.options.compensates) {
    return;
  }
  Reading reading(draft.config, draft.source);
  const Training before = as_it_ran(reading);
  const std::vector<std::size_t> families = families_in_question(draft, before);
  for (const TrainerChange& change : kTrainerChanges) {
    if (change.compensations.empty()) continue;
    const Training after = under_new_names(draft.target, draft.wanted);
    const std::vector<Shift> found = shifts_of_run(change, before, after, families);
    // A setting holds for whichever model it is.
    if (found.empty() || found[0].families.size() != families.size()) continue;
    std::optional<Remedy> remedy = compensation(change, found[0], after);
    if (!remedy || draft.is_overridden(remedy->key) || draft.is_overridden(name_of(remedy->field)))
      continue;
    draft.findings
        .note(Rule::trainer_change, remedy->key, draft.span(remedy->field),
              concat(change.name, ": `", remedy->key, "` becomes ", remedy->json,
                     ", which keeps it as it was: ", describe_shift(found[0], before, after)))
        .with_help("`--new-defaults` takes the new way instead");
    draft.set(remedy->field, std::move(remedy->value));
    if (draft.slots[remedy->field].input) draft.slots[remedy->field].stated = true;
  }
}

void report_trainer_changes(Draft& draft) {
  if (!draft.is_moving() || draft.config.dialect != Dialect::arguments) return;
  const Training after = under_new_names(draft.target, draft.wanted);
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
