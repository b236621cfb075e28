// A search unpacks no archive, and must not pass over one that may hold a checkpoint.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "fs/file_system.h"

namespace trainargs {

[[nodiscard]] bool is_archive_name(std::string_view name);

/// The warning `unread-file`, unless a look inside shows that the archive holds nothing of ours.
[[nodiscard]] std::optional<Diagnostic> unread_archive(FileSystem& files, const std::string& path);

}  // namespace trainargs
