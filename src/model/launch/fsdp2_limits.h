// What trains under FSDP1, and dies under FSDP2.
#pragma once

#include <string>
#include <vector>

#include "model/launch/fsdp_run.h"

namespace trainargs {

struct Fsdp2Obstacle {
  const Entry* entry;  // of the FSDP config; null if the optimizer is the obstacle
  std::string message;
  std::string help;
};

inline constexpr std::string_view kRecomputesWithOtherDropout =
    "under FSDP2, Accelerate recomputes activations with other random numbers, so a model with "
    "dropout gets wrong gradients";

/// `optimizer` is the value of `optim`; it may be empty.
[[nodiscard]] std::vector<Fsdp2Obstacle> fsdp2_obstacles(const FsdpRun& run,
                                                         std::string_view optimizer);

}  // namespace trainargs
