// Bytes that pass for one file, whether or not the disk has it: an editor's unsaved text.
#pragma once

#include <string>

#include "fs/folders.h"
#include "fs/forwarding_file_system.h"

namespace trainargs {

class StandIn final : public ForwardingFileSystem {
 public:
  StandIn(FileSystem& inner, const std::string& path, std::string bytes)
      : ForwardingFileSystem(inner), disk_(inner), path_(located(path)), bytes_(std::move(bytes)) {}

  std::string read(const std::string& path, Streams streams) override {
    return is_ours(path) ? bytes_ : disk_.read(path, streams);
  }
  std::optional<std::string> read_start(const std::string& path, std::size_t most) override {
    return is_ours(path) ? bytes_.substr(0, most) : disk_.read_start(path, most);
  }
  FileStatus status(const std::string& path) override {
    return is_ours(path)
               ? FileStatus{FileStatus::Kind::file, UINT64_MAX, 0, 1, false, bytes_.size()}
               : disk_.status(path);
  }

 private:
  [[nodiscard]] std::string located(const std::string& path) const {
    return real_folder(disk_, folder_of(path)) + path.substr(folder_of(path).size());
  }
  [[nodiscard]] bool is_ours(const std::string& path) const {
    return path_.ends_with(path.substr(folder_of(path).size())) && located(path) == path_;
  }

  FileSystem& disk_;
  std::string path_;
  std::string bytes_;
};

}  // namespace trainargs
