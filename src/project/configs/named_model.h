#pragma once

#include "project/configs/config.h"

namespace trainargs {

/// The name or the folder of the model that a recipe or a command trains; null if it gives none.
[[nodiscard]] const Value* named_model(const Config& config);

}  // namespace trainargs
