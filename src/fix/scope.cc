#include "fix/scope.h"

#include <algorithm>

#include "fs/folders.h"
#include "project/configs/config.h"

namespace trainargs {

FixScope::FixScope(FileSystem& files, const std::vector<std::string>& paths, bool in_hook)
    : files_(files), working_folder_(real_folder(files, "")) {
  for (const std::string& path : paths) {
    const std::string real = files.real_path(path);
    if (files.status(path).is_folder()) {
      folders_.push_back(real_folder(files, path));
    } else if (!in_hook || real.starts_with(working_folder_)) {
      named_files_.insert(real);
    } else {
      named_files_.insert(concat(real_folder(files, folder_of(path)), last_part(path, '/')));
    }
  }
}

bool FixScope::includes(const std::string& path) const {
  const std::string real = files_.real_path(path);
  return path == kStandardInput || named_files_.contains(real) ||
         std::ranges::any_of(folders_, [&](const std::string& in) { return real.starts_with(in); });
}

bool FixScope::includes_linked(const std::string& path) const {
  return includes(path) ||
         (folders_.empty() && files_.real_path(path).starts_with(working_folder_));
}

}  // namespace trainargs
