// The origin file that lies beside a training_args.json.
#pragma once

#include <optional>
#include <string>

#include "engine/file_system.h"
#include "run/origin.h"
#include "value/diagnostic.h"

namespace trainargs {

/// Nothing if the output has no origin file, or one that cannot be used, which gets a warning.
[[nodiscard]] std::optional<Origin> read_origin_of(FileSystem& files, const std::string& output,
                                                   Diagnostics& findings);

}  // namespace trainargs
