#pragma once

#include <string>

#include "base/source.h"
#include "project/walk.h"

namespace trainargs {

/// Replaces the file with its fixed text. Returns the cause of a failure, or "".
[[nodiscard]] std::string save_fixed(FileSystem& files, const Found& found, const Source& source);

}  // namespace trainargs
