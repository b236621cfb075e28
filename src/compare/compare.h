// Compares runs by meaning, once each has been carried to one release.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "compare/run.h"
#include "compare/settings_table.h"

namespace trainargs {

class Comparer {
 public:
  void add(Run run);
  /// The settings in which the runs differ or that are not known, in the order in which they were
  /// first seen.
  [[nodiscard]] std::vector<Setting> differences() &&;

 private:
  [[nodiscard]] bool differs(const Setting& setting) const;

  SettingsTable table_;
  std::vector<bool> is_snapshot_;  // for each run
  std::array<Run, 2> pair_{};      // the first two, less their settings
};

/// What a JSON file changes in the snapshot that it was made from, for whichever release it was
/// made; empty if it means the same run.
[[nodiscard]] std::vector<std::string> edited_keys(const Config& saved, const Config& written);

}  // namespace trainargs
