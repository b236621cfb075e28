// `diff`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/compare.h"
#include "model/launch/batch_size.h"
#include "model/runs/store.h"

namespace trainargs {

/// No label, key or value repeats a secret of any of the inputs.
struct ComparedRuns {
  StoreFindings findings{};
  std::vector<std::string> labels{};  // with fewer than two, nothing was compared
  std::vector<RunSize> sizes{};
  Release release{};
  std::vector<Setting> differences{};
};

/// Compares the runs of the store, and that of a command line.
[[nodiscard]] ComparedRuns compare_runs(const Store& store,
                                        const std::optional<std::vector<std::string>>& words,
                                        const CompareOptions& options);

}  // namespace trainargs
