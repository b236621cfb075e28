// Whether a library's trainer runs the project, or one of its own that need not refuse the same.
#pragma once

#include "project/configs/chain.h"
#include "project/index/project_index.h"

namespace trainargs {

[[nodiscard]] Evidence group_trainer_evidence(ProjectIndex& project);
[[nodiscard]] Evidence deepspeed_evidence(ProjectIndex& project);

}  // namespace trainargs
