#include "engine/upgrade.h"

#include <algorithm>

#include "engine/pins.h"
#include "fix/raise_pins.h"
#include "fs/folders.h"
#include "model/runs/load.h"
#include "project/committed.h"
#include "project/pins/pin_files.h"
#include "project/usage.h"

namespace trainargs {
namespace {

/// The named versions, and for the other libraries in use the newest that go with those.
Stack whole_target(const Stack& named, const Stack& used) {
  Stack target;
  for (const Library library : kCoreLibraries) {
    if (used.has(library) || named.names(library))
      target.set(library, named.has(library) ? named[library] : all_versions(library));
  }
  target = without_clashes(target);
  for (const Library library : kCoreLibraries) {
    if (target.has(library)) target.set(library, ReleaseSet::of(target[library].last()));
  }
  return target;
}

/// Those that the project's files go by, and the pages beside them.
std::vector<PinFile> pin_files_of(Rounds& rounds) {
  FileSystem& files = rounds.workspace().files();
  const std::string working_folder = real_folder(files, "");
  std::map<std::string, PinFile> found;
  const auto add_own = [&](const std::string& path) {
    if (!files.status(path).is_file()) return;
    const Input input = load(files, {path});
    if (input.readable) found.try_emplace(files.real_path(path), installs_of(input.sources[0]));
  };
  NameSet folders;
  for (const CheckedFile& file : rounds.files()) {
    if (file.is_record || file.sources[0].syntax == Syntax::pickle) continue;
    add_own(file.sources[0].path);
    std::string folder = real_folder(files, folder_of(file.sources[0].path));
    while (rounds.scope().includes(folder + "README.md") && folders.insert(folder).second)
      folder = folder_above(folder);
  }
  for (const std::string& folder : folders) {
    add_own(folder.substr(folder.starts_with(working_folder) ? working_folder.size() : 0) +
            "README.md");
    for (PinFile& file : read_claims(files, folder, working_folder).files) {
      const std::string path = files.real_path(file.source->path);
      if (file.asked.empty() || !rounds.scope().includes(path)) continue;
      if (!found.contains(path) || found.at(path).asked.empty())
        found.insert_or_assign(path, std::move(file));
    }
  }
  std::vector<PinFile> all;
  for (auto& [path, file] : found) {
    if (!file.asked.empty()) all.push_back(std::move(file));
  }
  return all;
}

/// Returns the files with pins that a person must change.
std::vector<CheckedFile> raise_all_pins(Rounds& rounds, const Stack& target) {
  std::vector<ChangeSet> sets;
  std::vector<CheckedFile> left;
  for (const PinFile& file : pin_files_of(rounds)) {
    RaisedPins raised = raise_pins(file, target);
    if (!raised.left.all().empty()) left.push_back({{raised.edits.source}, std::move(raised.left)});
    if (!raised.edits.splices.empty()) sets.push_back({std::move(raised.edits)});
  }
  static_cast<void>(rounds.workspace().apply(sets));
  return left;
}

void require_committed(FileSystem& files, const Workspace& workspace) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> paths;
  for (const auto& [real_path, revision] : workspace.revisions())
    paths.push_back(revision.before.path);
  paths = uncommitted(files, paths);
  if (paths.empty()) return;
  const std::string count = count_of(paths.size(), "file");
  paths.resize(std::min(paths.size(), kMostNamed));
  throw UsageError(concat("Git could not bring back ", count, " that `upgrade` would change (",
                          join(paths, ", "), "); commit first, or pass --allow-dirty"));
}

Stack reachable_stack(const CheckReport& report, const Stack& target) {
  Stack allowed;
  Limits limits;
  for (const CheckedFile& file : report.files) {
    Diagnostics blocking;
    for (const Diagnostic& finding : file.findings.all()) {
      if (is_left_for_a_person(finding) && finding.fix.empty()) blocking.all().push_back(finding);
    }
    std::ranges::move(limits_in(blocking, file.sources), std::back_inserter(limits));
  }
  // Of most findings that are not about a name, only the target is known to have them.
  const auto may_hold_on_all = [&](const Limit& limit) {
    return limit.refusing == target[limit.library];
  };
  if (std::ranges::any_of(limits, may_hold_on_all)) return {};
  for (const Library library : kCoreLibraries) {
    if (target.has(library))
      allowed.set(library,
                  versions_between(library, {},
                                   {info(library, target[library].last()).from[0],
                                    info(library, target[library].last()).from[1] + 1, 0}));
  }
  const Narrowed narrowed = narrowed_by(allowed, limits);
  const Stack reachable = whole_target(narrowed.stack, target);
  return narrowed.unmet.empty() && reachable != target ? reachable : Stack();
}

}  // namespace

bool is_left_for_a_person(const Diagnostic& finding) {
  return finding.severity == Severity::error || finding.claim.is_failure();
}

Upgrade upgrade_project(const Store& store, const UpgradeRequest& request) {
  const CodeVersions code = find_code_versions(store);
  const Stack named = request.target.empty()
                          ? Stack::latest()
                          : single_stack(store.files, request.target, store.paths);
  Upgrade upgrade{whole_target(named, code.stack)};
  const CheckRequest checking{
      .target = {upgrade.target.filled_from(named)},
      .fixing = request.dry_run ? Fixing::preview : Fixing::write,
      .unsafe_fixes = request.unsafe_fixes,
      .upgrading = Upgrading{single_stack(store.files, request.source, store.paths), code.stack,
                             request.new_defaults, request.fsdp_version}};
  Rounds rounds(store, checking);
  rounds.fix();
  NameSet sources;
  for (const CheckedFile& file : rounds.files()) {
    if (!file.source.empty() && file.source.filled_from(upgrade.target) != upgrade.target)
      sources.insert(describe(file.source));
  }
  upgrade.sources = {sources.begin(), sources.end()};
  std::vector<CheckedFile> left_pins = raise_all_pins(rounds, upgrade.target);
  if (!request.dry_run && !request.allow_dirty) require_committed(store.files, rounds.workspace());
  if (!request.dry_run) rounds.write();
  upgrade.report = rounds.report();
  std::ranges::move(left_pins, std::back_inserter(upgrade.report.files));
  upgrade.reachable = reachable_stack(upgrade.report, upgrade.target);
  return upgrade;
}

}  // namespace trainargs
