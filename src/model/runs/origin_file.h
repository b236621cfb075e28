// The origin file that lies beside a training_args.json.
#pragma once

#include <optional>
#include <string>

#include "base/diagnostic.h"
#include "fs/file_system.h"
#include "project/configs/origin.h"

namespace trainargs {

/// Nothing if the output has no origin file, or one that cannot be used, which gets a warning.
[[nodiscard]] std::optional<Origin> read_origin_of(FileSystem& files, const std::string& output,
                                                   Diagnostics& findings);

}  // namespace trainargs
