// What a snapshot tells of the machine that ran it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "project/configs/config.h"

namespace trainargs {

struct Machine {
  std::optional<std::int64_t> devices;
  std::optional<std::int64_t> effective_batch_size;
  std::string distributed_type;  // empty if not recorded
};

/// Leaves the effective batch size to model/launch/batch_size.h.
[[nodiscard]] Machine machine_of(const Config& config);

/// Whether the attribute describes the machine or the process, not the run.
[[nodiscard]] bool is_machine_state(std::string_view key, const Config& config);

/// Whether the entry is the `logging_dir` that the constructor makes up: "out/runs/TIME_HOST".
[[nodiscard]] bool is_automatic_logging_dir(const Entry& entry);

/// Puts "HOST" for the host name in each such folder, and in each copy of one, all over the tree.
void hide_host_name(Value& root);

}  // namespace trainargs
