// --devices: the same effective batch size on another number of devices.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "migrate/draft.h"
#include "model/launch/batch_size.h"
#include "model/launch/generation_groups.h"

namespace trainargs {

/// The stage, which does nothing without the option.
void move_to_devices(Draft& draft);

/// Why the batch size cannot be kept.
struct Obstacle {
  std::string_view key;
  Span span;
  std::string cause;
  std::string help;
};

/// GRPO and its kin sample a group of completions for each prompt, and need batches of whole
/// groups.
class GenerationGroups {
 public:
  GenerationGroups(Draft& draft, const BatchSize& before);

  [[nodiscard]] std::optional<Obstacle> obstacle_to(const BatchSize& after) const;
  /// Makes a round of generation as large as it was.
  void follow(const BatchSize& after) const;

 private:
  Draft& draft_;
  Release version_;          // of TRL
  GenerationCounts counts_;  // those that do not depend on the devices
};

/// A DeepSpeed config outside the output, or a `parallelism_config`, that has numbers of its own.
[[nodiscard]] std::optional<Obstacle> fixed_numbers(const Draft& draft, const BatchSize& before,
                                                    const BatchSize& after);

/// Lets a DeepSpeed config inside the output follow the arguments, and warns of one not read.
void release_deepspeed_numbers(Draft& draft, const BatchSize& before, const BatchSize& after);

}  // namespace trainargs
