#pragma once

#include "base/diagnostic.h"
#include "project/configs/config.h"

namespace trainargs {

/// Warnings of how the second run's release trains the first run's settings, since equal settings
/// need not be equal runs. Empty unless both tell their release.
[[nodiscard]] Diagnostics compare_trainers(const Config& first, const Config& second);

}  // namespace trainargs
