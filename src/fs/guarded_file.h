// Protects a file that we mean to overwrite from turning out to be an input or an output.
#pragma once

#include <atomic>

#include "fs/forwarding_file_system.h"

namespace trainargs {

/// Passes everything on to `files`, and notices if the guarded path is read or written.
class GuardedFile final : public ForwardingFileSystem {
 public:
  GuardedFile(FileSystem& files, const std::string& path);

  [[nodiscard]] bool was_used() const { return used_; }

  std::string read(const std::string& path, Streams streams) override;
  std::optional<std::string> read_start(const std::string& path, std::size_t most) override;
  std::unique_ptr<PendingFile> create(const std::string& path, const std::string& model) override;
  void clear_leftover(const std::string& path) override;

 private:
  bool is_guarded(const std::string& path);
  void notice(const std::string& path);

  std::string name_;
  FileStatus file_;
  FileStatus folder_;
  std::atomic<bool> used_ = false;
};

}  // namespace trainargs
