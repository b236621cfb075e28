// Protects a file that we mean to overwrite from turning out to be an input or an output.
#pragma once

#include <atomic>

#include "fs/file_system.h"

namespace trainargs {

/// Passes everything on to `files`, and notices if the guarded path is read or written.
class GuardedFile final : public FileSystem {
 public:
  GuardedFile(FileSystem& files, const std::string& path);

  [[nodiscard]] bool was_used() const { return used_; }

  std::string read(const std::string& path, Streams streams) override;
  std::optional<std::string> read_start(const std::string& path, std::size_t most) override;
  std::unique_ptr<PendingFile> create(const std::string& path) override;

  FileStatus status(const std::string& path) override { return files_.status(path); }
  std::vector<FolderEntry> list(const std::string& folder) override { return files_.list(folder); }
  std::string real_path(const std::string& path) override { return files_.real_path(path); }
  bool is_own_name(const std::string& folder) override { return files_.is_own_name(folder); }
  void make_folders(const std::string& path) override { files_.make_folders(path); }
  void remove(const std::string& path) override { files_.remove(path); }
  void clear_leftover(const std::string& path) override;

 private:
  bool is_guarded(const std::string& path);
  void notice(const std::string& path);

  FileSystem& files_;
  std::string name_;
  FileStatus file_;
  FileStatus folder_;
  std::atomic<bool> used_ = false;
};

}  // namespace trainargs
