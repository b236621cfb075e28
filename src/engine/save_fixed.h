#pragma once

#include <string>

#include "engine/walk.h"
#include "value/source.h"

namespace trainargs {

/// Replaces the file with its fixed text. Returns the cause of a failure, or "".
[[nodiscard]] std::string save_fixed(FileSystem& files, const Found& found, const Source& source);

}  // namespace trainargs
