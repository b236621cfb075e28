// Finds the uses of the libraries' classes in a Python program.
#pragma once

#include <vector>

#include "project/configs/config.h"
#include "project/index/lineage.h"

namespace trainargs {

/// A config for each use in the module, in the order of the text.
[[nodiscard]] std::vector<Config> configs_in(const Code& whole);

}  // namespace trainargs
