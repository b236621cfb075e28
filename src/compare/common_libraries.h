// The versions at which runs of one subclass are compared.
#pragma once

#include <span>

#include "catalog/stack.h"
#include "run/config.h"

namespace trainargs {

/// The newest version that one of the runs has, for each library of which they have none in common.
/// Empty unless they are all of one known class.
[[nodiscard]] Stack common_libraries(std::span<const Config* const> configs);

}  // namespace trainargs
