// The findings of a checkpoint's files, which depend on what lies around them.
#pragma once

#include "project/walk.h"
#include "rules/check.h"

namespace trainargs {

/// Whether the input is a trainer's state, or is judged by the JSON that it would become.
[[nodiscard]] bool is_checkpoint_file(const Found& found, const Input& input);

[[nodiscard]] Diagnostics check_checkpoint_file(FileSystem& files, const Found& found, Input& input,
                                                const CheckOptions& options);

}  // namespace trainargs
