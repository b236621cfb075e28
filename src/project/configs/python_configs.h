// Finds the uses of the libraries' classes in a Python program.
#pragma once

#include <vector>

#include "project/configs/config.h"
#include "project/index/lineage.h"

namespace trainargs {

/// A config for each use, in the order of the text. `modules` may be null.
[[nodiscard]] std::vector<Config> configs_in(const python::Module& module,
                                             python::Modules* modules);

}  // namespace trainargs
