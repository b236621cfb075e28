// Files that a search meets, and that are no part of what the project is going to run.
#pragma once

#include <string_view>

#include "fs/file_system.h"
#include "project/git_ignore.h"
#include "project/walk.h"

namespace trainargs {

/// Whether trackers, Hydra, Jupyter, Unsloth or the Trainer keep their copies in a folder so named.
/// The path ends in a slash.
[[nodiscard]] bool is_record_folder(std::string_view path);

/// Safe for several threads.
class Records {
 public:
  explicit Records(FileSystem& files) : files_(files), git_(files) {}

  /// Whether a past run left the file, or Git ignores it. A folder that the user named is neither,
  /// so only the way from there counts.
  [[nodiscard]] bool includes(const Found& found);

 private:
  [[nodiscard]] bool holds_a_checkpoint(const std::string& folder);

  FileSystem& files_;
  GitIgnore git_;
};

}  // namespace trainargs
