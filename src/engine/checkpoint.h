// The findings of a checkpoint's files, which depend on what lies around them.
#pragma once

#include "project/walk.h"
#include "rules/check.h"

namespace trainargs {

/// Whether the input is no text that someone keeps, and is judged by the JSON that it would become.
[[nodiscard]] bool is_judged_by_migrating(const Input& input);

[[nodiscard]] Diagnostics check_snapshot(FileSystem& files, const Found& found, const Input& input,
                                         const CheckOptions& options);

[[nodiscard]] Diagnostics check_trainer_state(FileSystem& files, const Found& found,
                                              const Input& input);

}  // namespace trainargs
