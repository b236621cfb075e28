// Reads an input, with what the files beside it tell of its class and release.
#pragma once

#include <string>

#include "project/configs/config.h"
#include "project/walk.h"

namespace trainargs {

inline constexpr std::string_view kMemoryAdvice =
    "raise the limit on memory, or use fewer threads with `-j`";

/// A failure to read is a finding of the result.
[[nodiscard]] Input load(FileSystem& files, const Found& found);

/// Like `load`, for bytes that were read already, or that the file is about to get.
[[nodiscard]] Input load(FileSystem& files, const Found& found, std::string_view bytes);

/// Like `load`, but a training_args.json that was made of a snapshot becomes that snapshot again.
[[nodiscard]] Input load_run(FileSystem& files, const Found& found);

}  // namespace trainargs
