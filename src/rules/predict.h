#pragma once

#include "project/configs/config.h"
#include "rules/findings.h"
#include "rules/judging.h"

namespace trainargs {

/// Runs every rule on a config, for one release.
[[nodiscard]] Findings predict(const Config& config, const Sources& sources,
                               const Judging& judging);

}  // namespace trainargs
