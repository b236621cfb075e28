// What `accelerate launch` makes of its flags and its config together.
#pragma once

#include <optional>
#include <vector>

#include "catalog/stack.h"
#include "project/configs/config.h"

namespace trainargs {

struct AccelerateLaunch {
  /// A flag that the launch config overrides, as it does in old versions.
  struct IdleFlag {
    Entry flag;
    Span winner;
  };

  /// Shaped as a launch config, with each flag in the place of its key: `--zero_stage` stands in
  /// `deepspeed_config`, and `--use_fsdp` is `distributed_type`. A flag's value has source 0.
  Value root;
  /// Further settings may come from an expansion, or from a launch config that was not read.
  bool is_partial = false;
  std::vector<IdleFlag> idle_flags{};

  /// `distributed_type`; null if nothing says.
  [[nodiscard]] const Value* mode() const { return root.find("distributed_type"); }
  [[nodiscard]] bool is_in_mode(std::string_view type) const {
    return mode() && mode()->text() == type;
  }
};

/// For a command that `accelerate launch` starts, under the newest Accelerate that the stack
/// allows.
[[nodiscard]] std::optional<AccelerateLaunch> accelerate_launch(const Config& config,
                                                                const Stack& stack = {});

/// Whether every version that the stack allows is too old to read this key of `fsdp_config`.
[[nodiscard]] bool is_too_new_fsdp_key(std::string_view key, const Stack& stack);
/// The launch config without such keys.
[[nodiscard]] Value as_launcher_reads(Value root, const Stack& stack);

/// The `distributed_type` that a flag such as `use_fsdp` stands for; empty for other flags.
[[nodiscard]] std::string_view mode_of_flag(std::string_view name);

}  // namespace trainargs
