// How many processes a launch starts, where that can be known.
#pragma once

#include <cstdint>
#include <optional>

#include "project/configs/config.h"

namespace trainargs {

struct ProcessCount {
  std::int64_t count;  // over all machines
  Span span;           // of what says so
  /// If not, the one process drives every GPU that it sees, and their number is not known.
  bool is_distributed = true;
};

/// Of a launch command or a launch config. A snapshot and an origin file tell their own count.
[[nodiscard]] std::optional<ProcessCount> launched_processes(const Config& config);

}  // namespace trainargs
