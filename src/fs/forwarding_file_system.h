// A base for file systems that change a few calls of another.
#pragma once

#include "fs/file_system.h"

namespace trainargs {

class ForwardingFileSystem : public FileSystem {
 public:
  explicit ForwardingFileSystem(FileSystem& inner) : inner_(inner) {}

  std::string read(const std::string& path, Streams streams) override {
    return inner_.read(path, streams);
  }
  std::optional<std::string> read_start(const std::string& path, std::size_t most) override {
    return inner_.read_start(path, most);
  }
  FileStatus status(const std::string& path) override { return inner_.status(path); }
  std::vector<FolderEntry> list(const std::string& folder) override { return inner_.list(folder); }
  std::string real_path(const std::string& path) override { return inner_.real_path(path); }
  bool is_own_name(const std::string& folder) override { return inner_.is_own_name(folder); }

  std::unique_ptr<PendingFile> create(const std::string& path, const std::string& model) override {
    return inner_.create(path, model);
  }
  void make_folders(const std::string& path) override { inner_.make_folders(path); }
  void clear_leftover(const std::string& path) override { inner_.clear_leftover(path); }
  std::string remove(const std::string& path) override { return inner_.remove(path); }
  std::string rename(const std::string& from, const std::string& to) override {
    return inner_.rename(from, to);
  }
  std::string flush(const std::string& path) override { return inner_.flush(path); }

 private:
  FileSystem& inner_;
};

}  // namespace trainargs
