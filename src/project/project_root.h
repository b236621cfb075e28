// Where the project around a file begins.
#pragma once

#include <string>
#include <vector>

#include "project/walk.h"

namespace trainargs {

/// The home folder and its like, in which many projects and stray files lie side by side.
[[nodiscard]] bool is_shared_folder(const std::string& folder);

/// The nearest repository, or else the nearest package; empty if there is neither.
[[nodiscard]] std::string project_of(FileSystem& files, const std::string& start);

/// The file's project, or else the folder that was searched, or the working folder.
[[nodiscard]] std::string root_of(FileSystem& files, const Found& found);

}  // namespace trainargs
