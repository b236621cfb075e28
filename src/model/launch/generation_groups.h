// GRPO and RLOO compare the completions of one prompt, so a batch must hold whole groups of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "catalog/releases.h"

namespace trainargs {

/// Each is 0 if it is not set or not known, and below a million.
struct GenerationCounts {
  std::int64_t processes = 0;
  std::int64_t per_device_batch = 0;
  std::int64_t accumulation_steps = 0;
  std::int64_t num_generations = 0;
  std::int64_t generation_batch_size = 0;
  std::int64_t steps_per_generation = 0;
  std::int64_t per_device_eval_batch = 0;  // also 0 if the run does not evaluate
  std::int64_t num_generations_eval = 0;
};

struct GroupMisfit {
  std::string_view key;  // the field to blame
  std::string message;
};

/// Nothing if this version of TRL starts, or if that cannot be known.
[[nodiscard]] std::optional<GroupMisfit> group_misfit(const GenerationCounts& counts, Release trl);

}  // namespace trainargs
