// `upgrade`: `check --to STACK --fix`, and then the pins.
#pragma once

#include "fix/rounds.h"

namespace trainargs {

struct UpgradeRequest {
  StackChoice target{};
  StackChoice source{};
  std::optional<int> fsdp_version{};
  bool new_defaults = false;
  bool unsafe_fixes = false;
  bool dry_run = false;
  bool allow_dirty = false;
};

struct Upgrade {
  Stack target{};                      // of the libraries that the project uses
  std::vector<std::string> sources{};  // each stack that some files were written for
  CheckReport report{};
  /// The newest on which nothing that is left fails; empty if that is the target, or there is none.
  Stack reachable{};
};

/// Whether a person has to act on it before the project trains on the target.
[[nodiscard]] bool is_left_for_a_person(const Diagnostic& finding);

/// Throws UsageError, before anything is written, if a file to change is not committed.
[[nodiscard]] Upgrade upgrade_project(const Store& store, const UpgradeRequest& request);

}  // namespace trainargs
