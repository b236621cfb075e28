// The files that a config names.
#pragma once

#include <string>

#include "engine/file_system.h"
#include "run/config.h"

namespace trainargs {

/// Reads the FSDP config and the launch config that each written config names. One that is not
/// found gives a finding of this severity. `check`, for which that is a note, gets the config.json
/// of a local model too.
void follow_links(FileSystem& files, Input& input, Severity if_missing);

/// Gives every config of the input this FSDP config, in place of any that it names.
void attach_fsdp_config(FileSystem& files, Input& input, const std::string& path);

/// Where the file or folder lies that the file `from` names: beside it, or in a folder above.
[[nodiscard]] std::optional<std::string> locate(FileSystem& files, std::string_view name,
                                                const std::string& from,
                                                FileStatus::Kind kind = FileStatus::Kind::file);

}  // namespace trainargs
