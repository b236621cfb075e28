// What a script says of the machines that it runs on.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "syntax/shell/launch.h"

namespace trainargs {

/// The variables that Slurm sets for the script's #SBATCH lines, such as SLURM_NNODES.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> slurm_variables(
    std::string_view script);

/// The GPUs of one machine for the command at `launcher`: by CUDA_VISIBLE_DEVICES, or by #SBATCH.
[[nodiscard]] std::optional<StatedCount> visible_gpus(std::string_view script,
                                                      const Span& launcher);

}  // namespace trainargs
