// The files that `--fix` may write.
#pragma once

#include <string>
#include <vector>

#include "base/text.h"
#include "fs/file_system.h"

namespace trainargs {

class FixScope {
 public:
  /// A hook names every file of a commit, links included, so there only the working folder counts.
  FixScope(FileSystem& files, const std::vector<std::string>& paths, bool in_hook);

  /// Whether the file was named, or lies in a named folder, once links are resolved.
  [[nodiscard]] bool includes(const std::string& path) const;
  /// For a config that a checked file names. Where only files were named, it may lie anywhere in
  /// the working folder.
  [[nodiscard]] bool includes_linked(const std::string& path) const;

  /// Only an upgrade fixes the examples in Markdown.
  void include_pages() { includes_pages_ = true; }
  [[nodiscard]] bool includes_pages() const { return includes_pages_; }

 private:
  FileSystem& files_;
  std::string working_folder_;
  std::vector<std::string> folders_;
  NameSet named_files_;
  bool includes_pages_ = false;
};

}  // namespace trainargs
