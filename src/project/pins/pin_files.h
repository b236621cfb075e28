// Finds and reads the files of one folder that may hold pins.
#pragma once

#include <string>
#include <string_view>

#include "project/pins/claims.h"

namespace trainargs {

/// `folder` is absolute, and paths below `shown_from` are shown relative to it.
[[nodiscard]] Claims read_claims(FileSystem& files, const std::string& folder,
                                 const std::string& shown_from);

/// A prefilter, which spares reading most shell text.
[[nodiscard]] bool may_install_library(std::string_view shell);

}  // namespace trainargs
