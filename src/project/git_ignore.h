// What Git ignores, told without running it.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "fs/file_system.h"
#include "syntax/git/ignore_rules.h"

namespace trainargs {

/// Safe for several threads. Paths are real, and a folder's ends in a slash.
class GitIgnore {
 public:
  explicit GitIgnore(FileSystem& files) : files_(files) {}

  /// Whether it is untracked, and a pattern is about it or a folder on its way.
  [[nodiscard]] bool ignores(const std::string& path);

 private:
  struct Folder {
    std::string path;
    const Folder* parent = nullptr;  // null at the top of a repository
    IgnoreRules rules{};
    bool is_ignored = false;
    std::string git_folder{};  // of the top
    mutable std::optional<std::vector<std::string>> tracked{};
  };

  const Folder& folder_at(const std::string& path);
  [[nodiscard]] static bool matches(const Folder& holder, const std::string& path);
  [[nodiscard]] bool is_tracked(const Folder& holder, const std::string& path);
  [[nodiscard]] std::string text_of(const std::string& path);

  FileSystem& files_;
  std::mutex mutex_;
  std::map<std::string, Folder> folders_;
};

}  // namespace trainargs
