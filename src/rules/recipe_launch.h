// A launch whose arguments stand in a file: `accelerate launch ... grpo.py --config run.yaml`.
#pragma once

#include <string_view>

#include "fs/file_system.h"
#include "model/runs/own_classes.h"
#include "rules/check.h"

namespace trainargs {

/// A prefilter at a shell script. If false, it has no such command.
[[nodiscard]] bool may_launch_a_recipe(std::string_view text);

/// Whether the script has such a command, with a recipe of Trainer arguments that can be found.
[[nodiscard]] bool launches_a_recipe(FileSystem& files, const Source& script);

/// Adds what goes wrong only in the launch as a whole, and the files that it names to `sources`.
/// The recipe's own faults come when it has its turn.
void check_recipe_launches(FileSystem& files, OwnClasses& classes, const CheckOptions& options,
                           Sources& sources, Diagnostics& findings);

}  // namespace trainargs
