// Which files `check` judges.
#pragma once

#include <optional>

#include "project/configs/config.h"
#include "project/walk.h"

namespace trainargs {

inline constexpr std::string_view kTrainerStateName = "trainer_state.json";

/// Nothing for a file that is not ours. One that parses and is not ours passes even if it was
/// named, so that `check *.yaml` works.
[[nodiscard]] std::optional<Input> load_if_ours(FileSystem& files, const Found& found);

}  // namespace trainargs
