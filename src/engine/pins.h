// `pins`.
#pragma once

#include "model/runs/store.h"
#include "rules/pins/code_limits.h"

namespace trainargs {

struct CodeVersions {
  std::size_t files = 0;
  Limits limits{};
  Stack stack{};  // of the libraries that the training imports
  Limits unmet{};
};

/// The versions on which the project's files can run as they stand.
[[nodiscard]] CodeVersions find_code_versions(const Store& store);

}  // namespace trainargs
