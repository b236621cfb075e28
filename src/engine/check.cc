// With fixes, the project is read several times: once as it is, again for the fixes that the first
// ones lead to, and at last as it would be. Only then is anything written.
#include "engine/check.h"

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "compare/checkpoint.h"
#include "fix/fixer.h"
#include "rules/examiner.h"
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

/// One reading of the project.
class Round {
 public:
  Round(const Store& store, const CheckRequest& request, const FixScope& scope,
        Workspace& workspace)
      : store_(store),
        request_(request),
        scope_(scope),
        workspace_(workspace),
        examiner_(workspace.files(), request.target, request.rules) {}

  void read(Walk walk) {
    if (!store_.paths.empty()) examiner_.require_settings(store_.paths[0]);
    store_.for_each(walk, [&](Found found) -> std::function<void()> {
      if (request_.in_hook) found.reach = Reach::discovered;
      auto changes = std::make_shared<ChangeSet>();
      auto file = std::make_shared<std::optional<CheckedFile>>(check(found, *changes));
      if (!*file && !found.is_argument) return [] {};
      found.bytes.reset();
      return [this, found = std::move(found), file, changes] {
        if (request_.fixing != Fixing::none) ours.push_back(found);
        if (*file) files.push_back(std::move(**file));
        if (changes->empty()) return;
        fixable.push_back(found);
        change_sets.push_back(std::move(*changes));
      };
    });
  }

  [[nodiscard]] Examiner& examiner() { return examiner_; }

  std::vector<CheckedFile> files;
  std::deque<Found> ours;
  std::deque<Found> fixable;
  std::vector<ChangeSet> change_sets;

 private:
  std::optional<CheckedFile> check(const Found& found, ChangeSet& changes) {
    std::optional<Opened> file = examiner_.open(found);
    if (!file) return std::nullopt;
    const bool is_of_checkpoint =
        file->role != Opened::Role::record && is_checkpoint_file(found, file->input);
    Diagnostics findings = is_of_checkpoint ? check_checkpoint_file(workspace_.files(), found,
                                                                    file->input, file->options)
                                            : examiner_.examine(*file);
    examiner_.leave_out_ignored(findings, file->input.sources);
    if (!is_of_checkpoint) {
      Fixer fixer(examiner_, *file, scope_, request_.fixing != Fixing::none);
      fixer.prove(findings);
      const bool may_fix = request_.fixing == Fixing::preview ||
                           (request_.fixing == Fixing::write && found.path != "-");
      if (may_fix)
        changes = fixer.choose(findings, request_.unsafe_fixes ? Proven::unsafe : Proven::safe);
    }
    if (file->options.has_target && workspace_.revision_of(found.path))
      examiner_.review_fixed(*file);
    return conclude(std::move(*file), std::move(findings));
  }

  const Store& store_;
  const CheckRequest& request_;
  const FixScope& scope_;
  Workspace& workspace_;
  Examiner examiner_;
};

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

class Check {
 public:
  Check(const Store& store, const CheckRequest& request)
      : store_(store),
        request_(request),
        scope_(store.files, store.paths, request.in_hook),
        workspace_(store.files) {}

  CheckReport run() {
    Walk walk(store_.files, store_.paths, store_.excludes, Sought::configs);
    std::vector<std::string> recovered;
    if (request_.fixing == Fixing::write) recovered = recover(walk);
    if (request_.fixing != Fixing::none) {
      for (const std::string& path : store_.paths) workspace_.hold_stream(path);
    }
    std::unique_ptr<Round> round = read(std::move(walk));
    if (!round->change_sets.empty()) round = fix(*round);
    CheckReport report = finish(store_.files, round->examiner(), std::move(round->files));
    report.warnings.insert(report.warnings.begin(), recovered.begin(), recovered.end());
    return report;
  }

 private:
  std::unique_ptr<Round> read(Walk walk) {
    auto round = std::make_unique<Round>(store_, request_, scope_, workspace_);
    round->read(std::move(walk));
    return round;
  }

  /// What a killed run left half written.
  std::vector<std::string> recover(Walk walk) {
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

  /// Returns the reading of the project as the fixes leave it.
  std::unique_ptr<Round> fix(const Round& first) {
    constexpr int kMostRounds = 50;
    std::unique_ptr<Round> round;
    for (int count = 0; count < kMostRounds; ++count) {
      const Round& last = round ? *round : first;
      if (!workspace_.apply(last.change_sets)) break;
      round = read({store_.files, last.fixable});
    }
    do {
      round = read({store_.files, first.ours});
    } while (revert_harm(first, *round));
    if (request_.fixing == Fixing::write) {
      const std::size_t failures = workspace_.failures().size();
      workspace_.write();
      if (workspace_.failures().size() > failures) round = read({store_.files, first.ours});
    }
    add_outcomes(round->files);
    return round;
  }

  /// Each fix was proved on its own runs. This finds those that harm another, or each other.
  bool revert_harm(const Round& before, const Round& after) {
    std::map<std::string_view, std::size_t> errors;
    for (const CheckedFile& file : before.files)
      errors[file.sources[0].path] = file.findings.count(Severity::error);
    bool has_reverted = false;
    for (const CheckedFile& file : after.files) {
      if (file.findings.count(Severity::error) <= errors[file.sources[0].path]) continue;
      for (const Source& source : file.sources) {
        if (!workspace_.revert(source.path)) continue;
        harmful_.push_back(
            {source.path, concat("they would give ", file.sources[0].path, " a new error")});
        has_reverted = true;
      }
    }
    return has_reverted;
  }

  /// A file that only changes along with another has not been listed yet.
  void add_outcomes(std::vector<CheckedFile>& files) {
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

  const Store& store_;
  const CheckRequest& request_;
  FixScope scope_;
  Workspace workspace_;
  std::vector<WriteFailure> harmful_;
};

}  // namespace

CheckReport check_store(const Store& store, const CheckRequest& request) {
  return Check(store, request).run();
}

CheckReport check_words(FileSystem& files, const std::vector<std::string>& words,
                        const CheckRequest& request) {
  Examiner examiner(files, request.target, request.rules);
  examiner.require_settings("");
  Opened file = examiner.open_words(words);
  Diagnostics findings = examiner.examine(file);
  examiner.leave_out_ignored(findings, file.input.sources);
  for (Diagnostic& finding : findings.all()) finding.fix.clear();  // there is no file to edit
  std::vector<CheckedFile> checked;
  checked.push_back(conclude(std::move(file), std::move(findings)));
  return finish(files, examiner, std::move(checked));
}

}  // namespace trainargs
