// What the name of a file or a group says of the packages in it.
#pragma once

#include <string_view>

#include "project/pins/claims.h"

namespace trainargs {

/// `train`, `docs`; empty for what is always installed.
[[nodiscard]] PinRank rank_of_group(std::string_view name);
[[nodiscard]] PinRank rank_of_file(std::string_view name, DependencyFile kind);

/// `install_cuda.sh`, `conda-env.yml`.
[[nodiscard]] bool speaks_of_setup(std::string_view name);

}  // namespace trainargs
