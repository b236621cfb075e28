// Reads the checkpoint that is checked, or that a config resumes from.
#pragma once

#include "project/walk.h"
#include "rules/check.h"

namespace trainargs {

/// Tells a snapshot the class of its model, from the config.json beside it.
void learn_architecture(FileSystem& files, const Found& found, Input& input);

/// Whether the named releases resume from the folder of this trainer_state.json.
[[nodiscard]] Diagnostics check_resuming_from(FileSystem& files, const Found& found,
                                              const Input& state, const CheckOptions& options);

/// Holds each config against the folder that its `resume_from_checkpoint` names, if that is there.
[[nodiscard]] Diagnostics check_resuming_configs(FileSystem& files, const Input& input,
                                                 const CheckOptions& options);

}  // namespace trainargs
