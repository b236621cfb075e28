#include "compare/checkpoint.h"

#include <algorithm>

#include "base/failure.h"
#include "compare/compare.h"
#include "migrate/migration.h"
#include "model/runs/load.h"
#include "project/configs/detect.h"
#include "rules/checkpoints/best_checkpoint.h"
#include "rules/checkpoints/resume.h"
#include "rules/grader.h"
#include "rules/weigh.h"

namespace trainargs {
namespace {

/// What only describes the conversion is no fault of the file.
bool is_about_converting(const Diagnostic& finding) {
  constexpr std::array kRules{
      Rule::not_training_arguments, Rule::dropped_setting,  Rule::replaced_value,
      Rule::derived_value,          Rule::now_takes_effect, Rule::unsupported_value,
      Rule::unknown_value,          Rule::needs_object,     Rule::assumed_source,
      Rule::unknown_release,        Rule::launcher_setting};
  return finding.severity == Severity::note ||
         (finding.severity == Severity::warning && std::ranges::count(kRules, finding.rule) > 0);
}

/// The rules have said what comes of their findings. Of the others, what stops the conversion is a
/// setting that the target would lose.
Claim claim_of(const Diagnostic& finding, ReleaseSet target) {
  const bool stops = finding.severity == Severity::error;
  const bool is_claimed = finding.claim.effect != Effect::note;
  if (is_claimed && grade(finding.claim) == finding.severity) return finding.claim;
  return {stops ? Effect::lost_setting : Effect::advice, Library::transformers, target, target};
}

void compare_with_json(FileSystem& files, const Found& found, const Config& snapshot,
                       Diagnostics& findings) {
  const std::string path = concat(folder_of(found.path), kOutputName);
  if (!files.status(path).exists()) {
    add_graded(findings, {Effect::advice}, Rule::legacy_pickle, {}, {},
               "this pickle has no training_args.json beside it")
        .with_help("`trainargs migrate` writes one, which loads without running code");
    return;
  }
  if (!snapshot.is_snapshot) return;
  const Input json = load_run(files, {.path = path, .is_argument = false});
  if (json.configs.empty() || json.configs[0].dialect != Dialect::arguments) return;
  if (const std::vector<std::string> keys = edited_keys(snapshot, json.configs[0]); !keys.empty()) {
    add_graded(findings, {Effect::note}, Rule::json_differs, {}, {},
               concat("the training_args.json beside it differs in `", join(keys, "`, `"), "`"))
        .with_help("`trainargs diff` shows the values");
  }
}

Diagnostics check_snapshot(FileSystem& files, const Found& found, const Input& input,
                           const CheckOptions& options) {
  const Config& config = input.configs[0];
  MigrateOptions wanted{.to = options.stack};
  if (!options.releases().empty()) {
    const Release own = config.is_snapshot ? source_releases(config).last() : kLatest;
    wanted.to.set(Library::transformers, ReleaseSet::of(closest(options.releases(), own)));
  }
  Migration migration = migrate(config, input.sources, wanted);
  Diagnostics findings;
  for (Diagnostic& finding : migration.findings.all()) {
    if (is_about_converting(finding)) continue;
    finding.claim = claim_of(finding, wanted.to[Library::transformers]);
    finding.severity = grade(finding.claim);
    findings.all().push_back(std::move(finding));
  }
  if (last_part(found.path, '/') == kPickleName && config.dialect != Dialect::foreign)
    compare_with_json(files, found, config, findings);
  return findings;
}

Diagnostics check_trainer_state(FileSystem& files, const Found& found, const Input& input) {
  Diagnostics findings;
  const Value* best =
      input.configs.empty() ? nullptr : input.configs[0].root.find("best_model_checkpoint");
  if (!best || !best->string()) return findings;
  const auto name_of_folder = [&](const std::string& folder) {
    return std::string(last_part(files.real_path(folder), '/'));
  };
  const std::string here = folder_of(found.path);
  CheckpointFolder folder{name_of_folder(here), {}, {}};
  const std::string run = is_checkpoint_name(folder.name) ? here + "../" : here;
  folder.run_name = name_of_folder(run);
  folder.recorded_path_exists = files.status(*best->string()).is_folder();
  try {
    for (FolderEntry& entry : files.list(run)) {
      if (is_checkpoint_name(entry.name)) folder.checkpoints.push_back(std::move(entry.name));
    }
    Findings of_best;
    check_best_checkpoint(input.configs[0].root, folder, of_best);
    findings = weigh(of_best);
  } catch (const ReadFailure& failure) {
    findings.all().push_back(failure.finding());
  }
  return findings;
}

bool is_trainer_state(const Found& found) {
  return last_part(found.path, '/') == kTrainerStateName;
}

}  // namespace

bool is_checkpoint_file(const Found& found, const Input& input) {
  if (input.configs.empty()) return false;
  const Config& config = input.configs[0];
  // What `migrate` says of a file that holds no arguments serves here too.
  return is_trainer_state(found) || config.syntax == Syntax::pickle ||
         syntax_by_name(input.sources[0].path) == Syntax::pickle || config.is_tracker_log ||
         config.dialect == Dialect::foreign;
}

Diagnostics check_checkpoint_file(FileSystem& files, const Found& found, Input& input,
                                  const CheckOptions& options) {
  if (!options.releases().empty()) learn_architecture(files, found, input);
  Diagnostics findings = input.findings;
  if (is_trainer_state(found)) {
    findings.append(check_resuming_from(files, found, input, options));
    findings.append(check_trainer_state(files, found, input));
  } else {
    findings.append(check_snapshot(files, found, input, options));
  }
  return findings;
}

}  // namespace trainargs
