// A launch whose arguments stand in a file: `accelerate launch ... grpo.py --config run.yaml`.
#pragma once

#include "rules/check.h"

namespace trainargs {

/// What goes wrong in the launch as a whole. The recipe's own faults come when it has its turn.
[[nodiscard]] Diagnostics check_recipe_runs(const Input& script, const CheckOptions& options);

}  // namespace trainargs
