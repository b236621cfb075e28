#include "model/runs/project_models.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "project/project_root.h"

namespace trainargs {
namespace {

/// Empty, which any path starts with, if the path does not spell it out.
std::string spelled_root(FileSystem& files, const Found& found, const std::string& root) {
  const std::string folder = folder_of(found.path);
  const std::string below = folder_of(files.real_path(found.path)).substr(root.size());
  return folder.ends_with(below) ? folder.substr(0, folder.size() - below.size()) : "";
}

}  // namespace

std::shared_ptr<ProjectModel> ProjectModels::around(const Found& found) {
  Held left;  // is freed once the lock is open
  const std::scoped_lock lock(mutex_);
  const auto holder = std::ranges::find_if(
      by_thread_, [&](const auto& held) { return found.path.starts_with(held.second.folder); });
  const auto start = [&] {
    const std::string root = root_of(files_, found);
    return Held{spelled_root(files_, found, root), std::make_shared<ProjectModel>(files_, root)};
  };
  const Held now = holder != by_thread_.end() ? holder->second : start();
  left = std::exchange(by_thread_[std::this_thread::get_id()], now);
  return now.model;
}

}  // namespace trainargs
