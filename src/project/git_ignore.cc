#include "project/git_ignore.h"

#include <algorithm>

#include "base/limits.h"
#include "base/system/paths.h"
#include "base/system/system.h"
#include "base/text.h"
#include "fs/folders.h"
#include "syntax/git/tracked_files.h"

namespace trainargs {
namespace {

std::string users_ignore_file() {
  const std::string settings = os::variable("XDG_CONFIG_HOME");
  return os::own_spelling(settings.empty() ? os::variable(os::kHomeVariable) + "/.config"
                                           : settings) +
         "/git/ignore";
}

}  // namespace

std::string GitIgnore::text_of(const std::string& path) {
  return files_.read_start(path, limits::kHistoryBytes).value_or("");
}

const GitIgnore::Folder& GitIgnore::folder_at(const std::string& path) {
  if (const auto known = folders_.find(path); known != folders_.end()) return known->second;
  Folder folder{path};
  if (const FileStatus git = files_.status(path + ".git"); git.exists()) {
    folder.git_folder = path + ".git/";
    if (git.is_file()) {  // "gitdir: PATH", in a worktree or a submodule
      const std::string text = text_of(path + ".git");
      const std::string_view named = trim(std::string_view(text).substr(text.find(':') + 1));
      folder.git_folder = concat(os::is_absolute(named) ? "" : path, named, "/");
    }
    folder.rules.add(text_of(users_ignore_file()));
    folder.rules.add(text_of(folder.git_folder + "info/exclude"));
  } else if (!os::is_root(path) && !parent_folder(path).empty()) {
    folder.parent = &folder_at(parent_folder(path));
    folder.is_ignored = matches(*folder.parent, path);
  }
  folder.rules.add(text_of(path + ".gitignore"));
  return folders_.emplace(path, std::move(folder)).first->second;
}

bool GitIgnore::matches(const Folder& holder, const std::string& path) {
  if (holder.is_ignored) return true;
  for (const Folder* folder = &holder; folder; folder = folder->parent) {
    const std::string_view below = std::string_view(path).substr(folder->path.size());
    if (const std::optional<bool> said = folder->rules.ignores(below, path.ends_with('/')))
      return *said;
  }
  return false;
}

bool GitIgnore::is_tracked(const Folder& holder, const std::string& path) {
  if (holder.parent) return is_tracked(*holder.parent, path);
  if (holder.git_folder.empty()) return false;
  if (!holder.tracked) {
    const bool has_long_hashes = contains(text_of(holder.git_folder + "config"), "= sha256");
    holder.tracked = tracked_files(text_of(holder.git_folder + "index"), has_long_hashes ? 32 : 20);
  }
  const std::string below = path.substr(holder.path.size());
  const auto found = std::ranges::lower_bound(*holder.tracked, below);
  return found != holder.tracked->end() &&
         (below.ends_with('/') ? found->starts_with(below) : *found == below);
}

bool GitIgnore::ignores(const std::string& path) {
  if (os::is_root(path) || !os::is_absolute(path)) return false;
  const std::lock_guard lock(mutex_);
  if (path.ends_with('/')) {
    const Folder& folder = folder_at(path);
    return folder.is_ignored && !is_tracked(folder, path);
  }
  const Folder& holder = folder_at(folder_of(path));
  return matches(holder, path) && !is_tracked(holder, path);
}

}  // namespace trainargs
