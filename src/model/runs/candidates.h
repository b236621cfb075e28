// Which files `check` judges.
#pragma once

#include <optional>

#include "project/configs/config.h"
#include "project/walk.h"
#include "syntax/document.h"

namespace trainargs {

/// Nothing for a file that is not ours. One that parses and is not ours passes even if it was
/// named, so that `check *.yaml` works. Of a script that starts any program, only the program can
/// tell, and of Python without configs only the rules.
[[nodiscard]] std::optional<Input> load_if_ours(FileSystem& files, const Found& found);

}  // namespace trainargs
