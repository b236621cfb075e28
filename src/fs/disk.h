// The machine's own files. disk_posix*.cc and disk_windows*.cc each define this class.
#pragma once

#include "fs/file_system.h"

namespace trainargs {

class Disk final : public FileSystem {
 public:
  std::string read(const std::string& path, Streams streams) override;
  std::optional<std::string> read_start(const std::string& path, std::size_t most) override;
  FileStatus status(const std::string& path) override;
  std::vector<FolderEntry> list(const std::string& folder) override;
  std::string real_path(const std::string& path) override;
  bool is_own_name(const std::string& folder) override;
  std::unique_ptr<PendingFile> create(const std::string& path, const std::string& model) override;
  void make_folders(const std::string& path) override;
  void clear_leftover(const std::string& path) override;
  std::string remove(const std::string& path) override;
  std::string rename(const std::string& from, const std::string& to) override;
  std::string flush(const std::string& path) override;
};

}  // namespace trainargs
