// The project as the fixes would leave it. Nothing reaches the disk before `write`.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "fix/change_set.h"
#include "fs/overlay.h"
#include "fs/transaction.h"

namespace trainargs {

/// One file's text before and after its fixes. Of a notebook, it is the JSON.
struct Revision {
  Source before;
  Source after;
  std::vector<Splices> steps{};  // those of each round, which lead from one to the other
  std::size_t fixed = 0;
  std::vector<MadeFix> fixes{};
};

class Workspace {
 public:
  explicit Workspace(FileSystem& disk) : disk_(disk), overlay_(disk) {}

  [[nodiscard]] FileSystem& files() { return overlay_; }
  /// Reads standard input or a pipe now, so that it can be read again.
  void hold_stream(const std::string& path);

  /// Makes each set that collides with no earlier one, and returns whether that went well and there
  /// was any.
  bool apply(std::span<const ChangeSet> sets);
  /// Takes back the changes to the file, and all that belong together with them. False if there
  /// were none.
  bool revert(const std::string& path);
  /// Writes each group of files that belong together, or else reverts it.
  void write();
  [[nodiscard]] const std::vector<WriteFailure>& failures() const { return failures_; }

  /// By real path.
  [[nodiscard]] const std::map<std::string, Revision>& revisions() const { return revisions_; }
  [[nodiscard]] const Revision* revision_of(const std::string& path);

 private:
  /// What one round does to a file.
  struct Pending {
    const Source* source = nullptr;
    Splices all;
    std::map<std::size_t, Splice> splices;  // the same, by where they begin
    std::set<std::size_t> fixed_at;
    std::vector<MadeFix> fixes;

    void add(const FileEdits& edits);
  };

  [[nodiscard]] static bool collides(const Pending& pending, const Splice& splice);
  [[nodiscard]] bool revise(const std::string& real_path, const Pending& pending);
  [[nodiscard]] NameSet group_of(const std::string& real_path) const;

  FileSystem& disk_;
  Overlay overlay_;
  std::map<std::string, Revision> revisions_;
  std::multimap<std::string, std::string> partners_;  // files that one set has touched
  std::vector<WriteFailure> failures_;
};

}  // namespace trainargs
