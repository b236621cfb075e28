// Whether Git could bring a file back as it is now.
#pragma once

#include <string>
#include <vector>

#include "fs/file_system.h"

namespace trainargs {

/// Those of the files that differ from the last commit, are not tracked, or lie in no repository.
/// It asks the `git` program.
[[nodiscard]] std::vector<std::string> uncommitted(FileSystem& files,
                                                   const std::vector<std::string>& paths);

}  // namespace trainargs
