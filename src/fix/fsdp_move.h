// Keeps a run's FSDP what it was, or moves it to the other generation, in the file where it stands.
#pragma once

#include <optional>

#include "rules/examiner.h"

namespace trainargs {

/// `source` is what the file was written for. Without a `version`, the run keeps the one it had.
[[nodiscard]] Diagnostics find_fsdp_moves(const Opened& file, const Stack& source,
                                          std::optional<int> version);

}  // namespace trainargs
