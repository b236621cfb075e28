// `${LR:-2e-5}`: what a script passes unless its environment says otherwise.
#pragma once

#include "migrate/migration.h"

namespace trainargs {

/// The config with each such default filled in and reported. If it has none that is `config`
/// itself, and else a copy that `result` keeps.
[[nodiscard]] const Config& with_expansion_defaults(const Config& config, const Sources& sources,
                                                    const MigrateOptions& options,
                                                    Migration& result);

}  // namespace trainargs
