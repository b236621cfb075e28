#include "project/committed.h"

#include <map>

#include "base/system/process.h"
#include "base/text.h"
#include "project/index/index.h"

namespace trainargs {
namespace {

std::string repository_of(FileSystem& files, const std::string& real_path) {
  std::string folder = folder_of(real_path);
  while (!files.status(folder + ".git").exists() && folder_above(folder).size() < folder.size())
    folder = folder_above(folder);
  return folder;
}

NameSet committed_in(const std::string& repository) {
  const auto paths_from = [&](std::vector<std::string> words) {
    // A repository's monitor is a program of its own choice.
    words.insert(words.begin(), {"git", "-C", repository, "-c", "core.fsmonitor=false"});
    return os::output_of(words);
  };
  const std::optional<std::string> tracked = paths_from({"ls-files", "-z"});
  const std::optional<std::string> changed =
      paths_from({"diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD"});
  if (!tracked || !changed) return {};
  constexpr std::string_view kEnd("\0", 1);
  NameSet committed;
  for (const std::string_view path : split(*tracked, kEnd))
    committed.insert(concat(repository, path));
  for (const std::string_view path : split(*changed, kEnd))
    committed.erase(concat(repository, path));
  return committed;
}

}  // namespace

std::vector<std::string> uncommitted(FileSystem& files, const std::vector<std::string>& paths) {
  std::map<std::string, NameSet> repositories;
  std::vector<std::string> found;
  for (const std::string& path : paths) {
    const std::string real = files.real_path(path);
    const auto [repository, is_new] = repositories.try_emplace(repository_of(files, real));
    if (is_new) repository->second = committed_in(repository->first);
    if (!repository->second.contains(real)) found.push_back(path);
  }
  return found;
}

}  // namespace trainargs
