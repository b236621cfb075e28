// A folder's path ends in a slash, or is empty for the working folder.
#pragma once

#include <string>
#include <string_view>

#include "fs/file_system.h"

namespace trainargs {

/// "a/" for "a/b/".
[[nodiscard]] inline std::string parent_folder(std::string_view folder) {
  return folder_of(folder.substr(0, folder.size() - 1));
}

[[nodiscard]] inline std::string real_folder(FileSystem& files, const std::string& folder) {
  const std::string real = files.real_path(folder.empty() ? "." : folder);
  return real.ends_with('/') ? real : real + '/';
}

}  // namespace trainargs
