// What one look at a file's text tells, so that most files need never be parsed.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/source.h"
#include "fs/file_system.h"
#include "project/index/word_filter.h"

namespace trainargs {

/// The text of a file, or the code of a notebook. Nothing if it cannot be read or is too large.
[[nodiscard]] std::optional<Source> read_code(FileSystem& files, const std::string& path);

/// The same, to look for words in: it may not be valid UTF-8, and is empty if it cannot be read.
[[nodiscard]] std::string searchable_code(FileSystem& files, const std::string& path);

struct FileNotes {
  std::string path;
  WordFilter words{};
  // Of Python:
  std::string imports{};  // see `import_lines`
  bool may_train = false;
};

[[nodiscard]] FileNotes take_notes(FileSystem& files, std::string path);

/// The notes on many files. Each thread that waits for them reads some.
class NoteTaker {
 public:
  [[nodiscard]] const std::vector<const FileNotes*>& notes(FileSystem& files,
                                                           const std::vector<std::string>& paths);

 private:
  struct Task {
    std::once_flag done;
    FileNotes notes;
  };

  std::once_flag started_;
  std::deque<Task> tasks_;
  std::atomic<std::size_t> next_{0};
  std::once_flag finished_;
  std::vector<const FileNotes*> all_;
};

}  // namespace trainargs
