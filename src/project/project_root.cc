#include "project/project_root.h"

#include "base/system/paths.h"
#include "base/system/system.h"
#include "base/text.h"
#include "project/index/index.h"

namespace trainargs {

bool is_shared_folder(const std::string& folder) {
  const std::string home = os::own_spelling(os::variable(os::kHomeVariable));
  return os::is_root(folder) || among({"/tmp/", "/private/tmp/"}, folder) || folder == home + "/";
}

std::string project_of(FileSystem& files, const std::string& start) {
  std::string package;
  for (std::string folder = start; os::is_absolute(folder) && !os::is_root(folder);
       folder = folder_above(folder)) {
    if (files.status(folder + ".git").exists()) return folder;
    for (const char* mark : {"pyproject.toml", "setup.py", "requirements.txt", ".trainargs.yaml"}) {
      if (package.empty() && !is_shared_folder(folder) && files.status(folder + mark).exists())
        package = folder;
    }
  }
  return package;
}

std::string root_of(FileSystem& files, const Found& found) {
  std::string start = folder_of(files.real_path(found.path));
  if (std::string project = project_of(files, start); !project.empty()) return project;
  const std::string searched = found.is_argument ? "" : found.path.substr(0, found.root_length);
  const std::string root = concat(files.real_path(searched.empty() ? "." : searched), "/");
  const bool is_meant = !found.is_argument || !is_shared_folder(root);
  return is_meant && start.starts_with(root) ? root : start;
}

}  // namespace trainargs
