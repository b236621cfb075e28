// `check`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fix/workspace.h"
#include "model/runs/store.h"
#include "project/pins/stack_choice.h"
#include "project/rule_choice.h"

namespace trainargs {

enum class Fixing : std::uint8_t { none, preview, write };

struct CheckRequest {
  StackChoice target{};
  RuleChoice rules{};
  Fixing fixing = Fixing::none;
  bool unsafe_fixes = false;
  bool in_hook = false;  // named files count as discovered
};

struct CheckedFile {
  Sources sources;  // without their text if there is no finding
  Diagnostics findings;
  std::string judged_by{};               // "Transformers 4.49"
  std::vector<std::string> pin_files{};  // those that said what to judge by
  bool is_record = false;                // it was only searched for secrets
  std::optional<Revision> revision{};    // if fixes change it; the findings are what they leave
};

struct CheckReport {
  std::vector<CheckedFile> files;       // in the order of the search, then those that pin versions
  std::vector<std::string> warnings{};  // about the run itself
};

/// Throws UsageError for faulty settings, before anything is fixed.
[[nodiscard]] CheckReport check_store(const Store& store, const CheckRequest& request);
[[nodiscard]] CheckReport check_words(FileSystem& files, const std::vector<std::string>& words,
                                      const CheckRequest& request);

}  // namespace trainargs
