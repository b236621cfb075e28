// `list`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/run.h"
#include "model/launch/batch_size.h"
#include "model/runs/store.h"
#include "syntax/json/loss_history.h"

namespace trainargs {

struct ListedRun {
  std::string label;
  std::string class_name{};
  ReleaseSet releases{};  // empty if the file does not tell
  RunSize size{};
  std::optional<bool> has_secret{};  // nothing if the file could not be searched
  List settings{};                   // one for each column; null where it has none
  std::optional<Rule> failure{};     // why the file could not be read
  std::string cause{};
  // Only in a listing for a page:
  Value all_settings{};
  std::vector<LoggedLoss> losses{};
};

/// No label or value repeats a secret of any of the inputs.
struct Listing {
  std::vector<std::string> columns;
  std::vector<ListedRun> runs{};
  StoreFindings findings{};  // less those of secrets
};

/// The settings are those of each run's own release, unless `options.to` names one.
[[nodiscard]] Listing list_runs(const Store& store, std::vector<std::string> columns,
                                const CompareOptions& options, bool for_page = false);

}  // namespace trainargs
