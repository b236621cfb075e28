#include "fix/rounds.h"

#include <algorithm>

#include "base/text.h"
#include "compare/checkpoint.h"
#include "fix/fixer.h"
#include "fix/fsdp_move.h"
#include "fix/old_defaults.h"
#include "fix/trial.h"
#include "rules/repeats.h"

namespace trainargs {
namespace {

std::string describe_judge(const CheckOptions& options) {
  const bool is_latest = std::ranges::all_of(kAllLibraries, [&](Library library) {
    return options.stack[library] == ReleaseSet::of(newest(library));
  });
  if (is_latest) return concat("Transformers ", name_of(kLatest));
  return options.stack.empty() ? "any release of Transformers" : describe(options.stack);
}

/// A notebook or a script may be its own pin file, and is still reported once.
void add_pin_files(Examiner& examiner, std::vector<CheckedFile>& files) {
  for (ReviewedFile& pins : examiner.pin_files()) {
    const bool had_findings = !pins.findings.all().empty();
    examiner.leave_out_ignored(pins.findings, pins.sources);
    if (had_findings && pins.findings.all().empty()) continue;
    const auto own = std::ranges::find(
        files, pins.sources[0].path, [](const CheckedFile& file) { return file.sources[0].path; });
    if (own == files.end()) {
      files.push_back({std::move(pins.sources), std::move(pins.findings)});
      continue;
    }
    if (own->findings.all().empty()) own->sources = std::move(pins.sources);
    own->findings.append(pins.findings);
  }
}

}  // namespace

CheckedFile conclude(Opened file, Diagnostics findings) {
  CheckedFile checked{std::move(file.input.sources), std::move(findings)};
  checked.is_record = file.role == Opened::Role::record;
  if (!checked.is_record) checked.judged_by = describe_judge(file.options);
  checked.pin_files = files_gone_by(file.versions.target.named, file.versions.pins);
  if (checked.findings.all().empty()) {
    for (Source& source : checked.sources)
      source = {source.path, source.syntax, {}, {}, source.secrets};
  }
  return checked;
}

CheckReport finish(FileSystem& disk, Examiner& examiner, std::vector<CheckedFile> files) {
  add_pin_files(examiner, files);
  std::vector<FileFindings> all;
  for (CheckedFile& file : files) {
    if (!file.findings.all().empty()) all.push_back({&file.sources, &file.findings});
  }
  tell_each_cause_once(disk, all);
  for (const auto& [sources, findings] : all)
    examiner.rules_for((*sources)[0].path).apply(*findings);
  return {std::move(files), examiner.warnings()};
}

/// One reading of the project.
class Rounds::Round {
 public:
  explicit Round(Rounds& all)
      : examiner(all.workspace_.files(), all.request_.target, all.request_.rules),
        all_(all),
        request_(all.request_) {}

  void read(Walk walk) {
    if (!all_.store_.paths.empty()) examiner.require_settings(all_.store_.paths[0]);
    all_.store_.for_each(walk, [&](Found found) -> std::function<void()> {
      if (request_.in_hook) found.reach = Reach::discovered;
      found.is_of_whole_project = request_.upgrading.has_value();
      auto changes = std::make_shared<ChangeSet>();
      auto file = std::make_shared<std::optional<CheckedFile>>(check(found, *changes));
      if (!*file && !found.is_argument) return [] {};
      return [this, found = std::move(found), file, changes] {
        if (request_.fixing != Fixing::none) ours.push_back(found);
        if (*file) files.push_back(std::move(**file));
        if (changes->empty()) return;
        fixable.push_back(found);
        change_sets.push_back(std::move(*changes));
      };
    });
  }

  Examiner examiner;
  std::vector<CheckedFile> files;
  std::deque<Found> ours;
  std::deque<Found> fixable;
  std::vector<ChangeSet> change_sets;

 private:
  /// Returns the versions that the file was written for.
  Stack add_changes_since_source(const Opened& file, Diagnostics& findings) const {
    const Upgrading how = request_.upgrading.value_or(Upgrading());
    if (!file.options.has_target || file.role != Opened::Role::live) return {};
    const Stack source = source_of_file(file, how.named_source, how.by_code);
    if (!how.new_defaults && all_.writes_defaults_)
      findings.append(find_changed_defaults(file, source));
    if (request_.upgrading && all_.writes_defaults_) {
      const Revision* revision = all_.workspace_.revision_of(file.found.path);
      findings.append(find_trainer_changes(
          file, source, (revision ? revision->before : file.input.sources[0]).text));
      findings.append(find_fsdp_moves(file, source, how.fsdp_version));
    }
    return source;
  }

  std::optional<CheckedFile> check(const Found& found, ChangeSet& changes) {
    std::optional<Opened> file = examiner.open(found);
    if (!file) return std::nullopt;
    const bool is_of_checkpoint =
        file->role != Opened::Role::record && is_checkpoint_file(found, file->input);
    Diagnostics findings = is_of_checkpoint ? check_checkpoint_file(all_.workspace_.files(), found,
                                                                    file->input, file->options)
                                            : examiner.examine(*file);
    const Stack source = is_of_checkpoint ? Stack() : add_changes_since_source(*file, findings);
    examiner.leave_out_ignored(findings, file->input.sources);
    if (!is_of_checkpoint) {
      Fixer fixer(examiner, *file, all_.scope_, request_.fixing != Fixing::none);
      fixer.prove(findings);
      const bool may_fix = request_.fixing == Fixing::preview ||
                           (request_.fixing == Fixing::write && found.path != "-");
      if (may_fix)
        changes = fixer.choose(findings, request_.unsafe_fixes ? Proven::unsafe : Proven::safe);
    }
    if (file->options.has_target && all_.workspace_.revision_of(found.path))
      examiner.review_fixed(*file);
    CheckedFile checked = conclude(std::move(*file), std::move(findings));
    checked.source = source;
    return checked;
  }

  Rounds& all_;
  const CheckRequest& request_;
};

namespace {

/// A move that is still to make is no fault of the file.
std::size_t faults_in(const CheckedFile& file) {
  return static_cast<std::size_t>(
      std::ranges::count_if(file.findings.all(), [](const Diagnostic& finding) {
        return finding.severity == Severity::error && !moves_a_run(finding.rule);
      }));
}

}  // namespace

Rounds::Rounds(const Store& store, const CheckRequest& request)
    : store_(store),
      request_(request),
      scope_(store.files, store.paths, request.in_hook),
      workspace_(store.files),
      writes_defaults_(request.fixing == Fixing::none) {
  if (request.upgrading) scope_.include_pages();
  Walk walk(store.files, store.paths, store.excludes, Sought::configs);
  if (request.fixing == Fixing::write) recovered_ = recover(walk);
  if (request.fixing != Fixing::none) {
    for (const std::string& path : store.paths) workspace_.hold_stream(path);
  }
  last_ = read(std::move(walk));
  ours_ = std::move(last_->ours);
  for (const CheckedFile& file : last_->files)
    first_errors_[file.sources[0].path] = faults_in(file);
}

Rounds::~Rounds() = default;

std::unique_ptr<Rounds::Round> Rounds::read(Walk walk) {
  auto round = std::make_unique<Round>(*this);
  round->read(std::move(walk));
  return round;
}

void Rounds::read_again() { last_ = read({store_.files, ours_}); }

const std::vector<CheckedFile>& Rounds::files() const { return last_->files; }

/// What a killed run left half written.
std::vector<std::string> Rounds::recover(Walk walk) {
  NameSet folders;
  for (const std::string& path : store_.paths) {
    if (store_.files.status(path).is_folder()) folders.insert(path + "/");
  }
  while (const std::optional<Found> found = walk.next()) {
    if (found->neighbours.leftover) folders.insert(folder_of(found->path));
  }
  std::vector<std::string> said;
  for (const std::string& folder : folders)
    std::ranges::move(finish_interrupted_writes(store_.files, folder), std::back_inserter(said));
  return said;
}

/// A fix may lead to another in its own file, and at times in one that had none.
void Rounds::settle() {
  constexpr int kMostRounds = 60;
  for (int count = 0; count < kMostRounds && workspace_.apply(last_->change_sets); ++count) {
    last_ = read({store_.files, last_->fixable});
    if (last_->change_sets.empty()) read_again();
  }
  if (!last_->change_sets.empty()) read_again();
}

void Rounds::fix() {
  settle();
  // The old defaults come last, since a setting may get their name from another fix.
  writes_defaults_ = true;
  if (request_.upgrading || std::ranges::any_of(last_->files, [](const CheckedFile& file) {
        return !file.source.empty();
      })) {
    read_again();
    settle();
  }
  while (revert_harm()) read_again();
}

/// Each fix was proved on its own runs. This finds those that harm another, or each other.
bool Rounds::revert_harm() {
  bool has_reverted = false;
  for (const CheckedFile& file : last_->files) {
    if (faults_in(file) <= first_errors_[file.sources[0].path]) continue;
    for (const Source& source : file.sources) {
      if (!workspace_.revert(source.path)) continue;
      harmful_.push_back(
          {source.path, concat("they would give ", file.sources[0].path, " a new error")});
      has_reverted = true;
    }
  }
  return has_reverted;
}

void Rounds::write() {
  const std::size_t failures = workspace_.failures().size();
  workspace_.write();
  if (workspace_.failures().size() > failures) read_again();
}

/// A file that only changes along with another has not been listed yet.
void Rounds::add_outcomes(std::vector<CheckedFile>& files) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < files.size(); ++i)
    places.emplace(store_.files.real_path(files[i].sources[0].path), i);
  const auto file_at = [&](const std::string& path) -> CheckedFile& {
    const auto [place, is_new] = places.try_emplace(store_.files.real_path(path), files.size());
    if (is_new) files.push_back({{{path}}, {}});
    return files[place->second];
  };
  for (const auto& [real_path, revision] : workspace_.revisions())
    file_at(revision.before.path).revision = revision;
  for (const auto& [path, cause] : workspace_.failures()) {
    file_at(path)
        .findings.error(Rule::write_failed, {}, {}, concat("cannot write the fixes: ", cause))
        .with_help("`--diff` prints them as a patch");
  }
  for (const auto& [path, cause] : harmful_) {
    for (Diagnostic& finding : file_at(path).findings.all()) {
      if (!std::exchange(finding.fix, {}).empty())
        finding.with_more_help(concat("this file's fixes were not made: ", cause));
    }
  }
}

CheckReport Rounds::report() {
  std::vector<CheckedFile> files = std::move(last_->files);
  if (!workspace_.revisions().empty() || !workspace_.failures().empty() || !harmful_.empty())
    add_outcomes(files);
  CheckReport report = finish(store_.files, last_->examiner, std::move(files));
  report.warnings.insert(report.warnings.begin(), recovered_.begin(), recovered_.end());
  return report;
}

}  // namespace trainargs
