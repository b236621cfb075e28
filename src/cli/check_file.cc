#include "cli/check_file.h"

#include <algorithm>

#include "check/best_checkpoint.h"
#include "check/fix.h"
#include "check/suppress.h"
#include "cli/load.h"
#include "compare/compare.h"
#include "read/encoding.h"
#include "read/failure.h"
#include "read/yaml.h"
#include "report/findings.h"
#include "report/text_diff.h"
#include "run/dialect.h"
#include "value/secrets.h"

namespace trainargs {
namespace {

std::string name_of_folder(const std::string& folder) {
  return std::string(last_part(disk::real_path(folder), '/'));
}

CheckedFile check_trainer_state(const Found& found, Input input) {
  CheckedFile checked{std::move(input.sources), std::move(input.findings)};
  const Value* best =
      input.configs.empty() ? nullptr : input.configs[0].root.find("best_model_checkpoint");
  if (!best || !best->string()) return checked;
  const std::string here = disk::folder_of(found.path);
  CheckpointFolder folder{name_of_folder(here), {}, {}};
  const std::string run = is_checkpoint_name(folder.name) ? here + "../" : here;
  folder.run_name = name_of_folder(run);
  folder.recorded_path_exists = disk::is_folder(*best->string());
  try {
    for (disk::FolderEntry& entry : disk::list(run)) {
      if (is_checkpoint_name(entry.name)) folder.checkpoints.push_back(std::move(entry.name));
    }
    check_best_checkpoint(input.configs[0].root, folder, checked.findings);
  } catch (const ReadFailure& failure) {
    checked.findings.all().push_back(failure.finding());
  }
  return checked;
}

/// A file that parses and is not ours passes even if it was named, so that `check *.yaml` works.
bool is_ours(const Input& input, bool pointed_at) {
  const Source& source = input.sources[0];
  if (input.readable) {
    return !input.configs.empty() &&
           (input.configs[0].dialect != Dialect::foreign || source.syntax == Syntax::pickle ||
            (!input.configs[0].root.mapping() && is_named_as_ours(source.path)));
  }
  const Diagnostic& cause = input.findings.all().back();
  if (cause.message == kSeveralDocuments) return pointed_at && is_named_as_ours(source.path);
  if (pointed_at) return true;
  if (source.syntax == Syntax::shell)
    return contains(source.text, "--per_device_train_batch_size") &&
           cause.rule == Rule::syntax_error;
  return is_named_as_ours(source.path) ||
         (cause.rule != Rule::limit_exceeded && looks_like_ours(source.text));
}

/// Nothing for a file that a glance shows not to be ours.
std::optional<Input> load_candidate(const Found& found) {
  if (found.failure || is_named_as_ours(found.path)) return load(found);
  constexpr std::size_t kLargestConfig = 1U << 20U;
  if (syntax_by_name(found.path).value_or(Syntax::pickle) == Syntax::pickle) return std::nullopt;
  const std::optional<std::string> bytes = disk::read_start(found.path, kLargestConfig);
  if (!bytes || bytes->size() == kLargestConfig || !may_be_ours(*bytes)) return std::nullopt;
  return read_input(found.path, *bytes);
}

void compare_with_json(const Found& found, const Input& snapshot, Diagnostics& findings) {
  const std::string path = concat(disk::folder_of(found.path), kOutputName);
  if (!disk::exists(path)) {
    findings.warning(Rule::legacy_pickle, {}, {}, "this pickle has no training_args.json beside it")
        .with_help("`trainargs migrate` writes one, which loads without running code");
    return;
  }
  const Input json = load({path});
  if (json.configs.empty() || json.configs[0].dialect != Dialect::arguments ||
      !snapshot.configs[0].is_snapshot)
    return;
  if (const std::vector<std::string> keys = edited_keys(snapshot, json); !keys.empty()) {
    findings
        .note(Rule::json_differs, {}, {},
              concat("the training_args.json beside it differs in `", join(keys, "`, `"), "`"))
        .with_help("`trainargs diff` shows the values");
  }
}

}  // namespace

CheckOptions FileChecker::options_for(const std::string& path) const {
  CheckOptions options = projects_.of(path).options;
  if (arguments_.migrate.to) options.target = arguments_.migrate.to;
  return options;
}

void FileChecker::filter(CheckedFile& checked) const {
  if (checked.findings.all().empty()) return;
  std::vector<Rule> ignored = projects_.of(checked.sources[0].path).ignored;
  ignored.insert(ignored.end(), arguments_.ignored.begin(), arguments_.ignored.end());
  suppress(checked.findings, ignored, checked.sources);
  for (Diagnostic& finding : checked.findings.all()) {
    // A linked file is fixed when it is checked itself.
    if (!finding.fix.empty() && finding.fix[0].span.source != 0) finding.fix.clear();
  }
}

CheckedFile FileChecker::check_text(Input input) const {
  follow_links(input, Severity::note);
  Diagnostics findings = check(input, options_for(input.sources[0].path));
  CheckedFile checked{std::move(input.sources), std::move(findings)};
  filter(checked);
  return checked;
}

/// A pickle is judged by the JSON that it would become.
CheckedFile FileChecker::check_by_migrating(const Found& found, const Input& input) const {
  CheckedFile checked{input.sources, input.findings};
  const Config& config = input.configs[0];
  const CheckOptions wanted = options_for(found.path);
  const MigrateOptions options{.to = wanted.target};
  Migration migration = migrate(config, input.sources, options, sibling_release(found, config));
  // What only describes the conversion is no fault of the file.
  std::erase_if(migration.findings.all(), [](const Diagnostic& finding) {
    return finding.severity == Severity::note ||
           (finding.severity == Severity::warning &&
            (finding.rule >= Rule::cannot_carry || finding.rule == Rule::not_training_arguments));
  });
  checked.findings.append(migration.findings);
  if (last_part(found.path, '/') == kPickleName && config.dialect != Dialect::foreign)
    compare_with_json(found, input, checked.findings);
  filter(checked);
  return checked;
}

CheckedFile FileChecker::fixed(const Found& found, CheckedFile checked) const {
  constexpr int kMostPasses = 20;
  const Source original = checked.sources[0];
  const std::string original_shown = arguments_.diff ? masked(original) : "";
  CheckedFile current = checked;
  std::size_t count = 0;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const Fixed result = apply_fixes(current.sources[0], current.findings, arguments_.unsafe_fixes);
    if (result.count == 0) break;
    Input input = read_input(original.path, encode_text(result.text, original.encoding));
    if (!input.readable) break;  // never leave a file worse than it was
    count += result.count;
    current = check_text(std::move(input));
  }
  if (count == 0) return checked;
  const Source& after = current.sources[0];
  if (arguments_.diff) {
    checked.patch =
        unified_diff(original.path, {original.text, original_shown}, {after.text, masked(after)});
    checked.fixed = count;
    return checked;
  }
  const std::string cause = disk::write_atomically(disk::real_path(found.path),
                                                   encode_text(after.text, original.encoding));
  if (!cause.empty()) {
    checked.findings.error(Rule::write_failed, {}, {}, concat("cannot write the fixes: ", cause));
    return checked;
  }
  current.fixed = count;
  return current;
}

std::optional<CheckedFile> FileChecker::check_path(const Found& found) const {
  const bool pointed_at = found.named && !arguments_.hook;
  if (!pointed_at && projects_.excludes(found.path)) return std::nullopt;
  if (last_part(found.path, '/') == kTrainerStateName) {
    Input input = load(found);
    // A long run's log of losses makes it large, and it is the Trainer's file, not the user's.
    if (!input.readable && !pointed_at) return std::nullopt;
    CheckedFile checked = check_trainer_state(found, std::move(input));
    filter(checked);
    return checked;
  }
  std::optional<Input> input = pointed_at ? load(found) : load_candidate(found);
  if (!input || !(found.failure || is_ours(*input, pointed_at))) return std::nullopt;
  if (!input->readable && !pointed_at && input->findings.all().back().rule == Rule::lfs_pointer) {
    input->findings.all().back().severity = Severity::warning;
  }
  const bool is_pickle =
      syntax_by_name(found.path) == Syntax::pickle || input->sources[0].syntax == Syntax::pickle;
  // What `migrate` says of a file that holds no arguments serves here too.
  if (!input->configs.empty() && (is_pickle || input->configs[0].dialect == Dialect::foreign)) {
    return check_by_migrating(found, *input);
  }
  CheckedFile checked = check_text(std::move(*input));
  if ((arguments_.fix && found.path != "-") || arguments_.diff)
    checked = fixed(found, std::move(checked));
  // In a search, a linked file's own warnings come when it has its turn.
  std::erase_if(checked.findings.all(), [&](const Diagnostic& finding) {
    return !found.named && finding.span.source != 0 && finding.severity != Severity::error;
  });
  return checked;
}

CheckedFile FileChecker::check_words(const std::vector<std::string>& words) const {
  return check_text(read_command_words(words));
}

}  // namespace trainargs
