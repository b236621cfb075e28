// `check`.
#pragma once

#include <string>
#include <vector>

#include "fix/rounds.h"

namespace trainargs {

/// Throws UsageError for faulty settings, before anything is fixed.
[[nodiscard]] CheckReport check_store(const Store& store, const CheckRequest& request);
[[nodiscard]] CheckReport check_words(FileSystem& files, const std::vector<std::string>& words,
                                      const CheckRequest& request);

}  // namespace trainargs
