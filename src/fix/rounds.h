// Reads a project, fixes it in memory, and reads it again until nothing is left to fix.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fix/scope.h"
#include "fix/workspace.h"
#include "model/runs/store.h"
#include "rules/examiner.h"

namespace trainargs {

enum class Fixing : std::uint8_t { none, preview, write };

/// What `upgrade` adds to `check --to STACK --fix`.
struct Upgrading {
  Stack named_source{};
  Stack by_code{};
  bool new_defaults = false;
  std::optional<int> fsdp_version{};
};

struct CheckRequest {
  StackChoice target{};
  RuleChoice rules{};
  Fixing fixing = Fixing::none;
  bool unsafe_fixes = false;
  bool in_hook = false;  // named files count as discovered
  std::optional<Upgrading> upgrading{};
};

struct CheckedFile {
  Sources sources;  // without their text if there is no finding
  Diagnostics findings;
  std::string judged_by{};               // "Transformers 4.49"
  std::vector<std::string> pin_files{};  // those that said what to judge by
  bool is_record = false;                // it was only searched for secrets
  std::optional<Revision> revision{};    // if fixes change it; the findings are what they leave
  Stack source{};                        // under a target: the versions that it was written for
};

struct CheckReport {
  std::vector<CheckedFile> files;       // in the order of the search, then those that pin versions
  std::vector<std::string> warnings{};  // about the run itself
};

[[nodiscard]] CheckedFile conclude(Opened file, Diagnostics findings);
/// Adds the files that pin versions, and tells each cause once.
[[nodiscard]] CheckReport finish(FileSystem& disk, Examiner& examiner,
                                 std::vector<CheckedFile> files);

class Rounds {
 public:
  /// Reads the project as it is. Throws UsageError for faulty settings.
  Rounds(const Store& store, const CheckRequest& request);
  Rounds(const Rounds&) = delete;
  Rounds& operator=(const Rounds&) = delete;
  ~Rounds();

  /// Makes every fix that holds, in memory.
  void fix();
  /// As the last reading found them.
  [[nodiscard]] const std::vector<CheckedFile>& files() const;
  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] const FixScope& scope() const { return scope_; }
  void read_again();
  void write();
  [[nodiscard]] CheckReport report();

 private:
  class Round;

  [[nodiscard]] std::unique_ptr<Round> read(Walk walk);
  [[nodiscard]] std::vector<std::string> recover(Walk walk);
  void settle();
  bool revert_harm();
  void add_outcomes(std::vector<CheckedFile>& files);

  const Store& store_;
  const CheckRequest& request_;
  FixScope scope_;
  Workspace workspace_;
  std::vector<std::string> recovered_;
  std::deque<Found> ours_;
  std::map<std::string, std::size_t> first_errors_;
  bool writes_defaults_ = false;
  std::unique_ptr<Round> last_;
  std::vector<WriteFailure> harmful_;
};

}  // namespace trainargs
