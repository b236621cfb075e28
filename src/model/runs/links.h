// The files that a config names.
#pragma once

#include <string>

#include "fs/file_system.h"
#include "project/configs/config.h"

namespace trainargs {

/// Reads the FSDP config, the launch config and the DeepSpeed config that each written config
/// names. An FSDP config that is not found gives a finding of this severity. For `check` that is a
/// note; only it is told what is wrong with a DeepSpeed file, and gets a local model's config.json.
void follow_links(FileSystem& files, Input& input, Severity if_missing);

/// Gives every config of the input this FSDP config, in place of any that it names.
void attach_fsdp_config(FileSystem& files, Input& input, const std::string& path);

/// Where the file or folder lies that the file `from` names: beside it, or in a folder above.
[[nodiscard]] std::optional<std::string> locate(FileSystem& files, std::string_view name,
                                                const std::string& from,
                                                FileStatus::Kind kind = FileStatus::Kind::file);

}  // namespace trainargs
