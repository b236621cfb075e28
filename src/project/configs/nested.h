// Trainer arguments that stand under a key of a larger config, as they do with Hydra.
#pragma once

#include <vector>

#include "project/configs/config.h"

namespace trainargs {

/// Whether Hydra merges the file with others.
[[nodiscard]] bool is_composed_by_hydra(const Value& root, const Source& source);

/// A config for each block of Trainer arguments below the top of the document.
[[nodiscard]] std::vector<Config> nested_configs(const Value& root, const Source& source);

}  // namespace trainargs
