// Files that were fetched into memory, and show under the name that the user gave them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fs/forwarding_file_system.h"

namespace trainargs {

/// Nothing below a mount can be written. Safe for several threads while nothing is added.
class MountedFiles final : public ForwardingFileSystem {
 public:
  using ForwardingFileSystem::ForwardingFileSystem;

  /// `name` then hides whatever the disk has there.
  void mount(std::string name);
  /// `path` is a mount, or lies below one.
  void add(const std::string& path, std::string bytes);
  /// A file that is listed, and whose reading fails with this cause.
  void add_unreadable(const std::string& path, std::string cause);

  std::string read(const std::string& path, Streams streams) override;
  std::optional<std::string> read_start(const std::string& path, std::size_t most) override;
  FileStatus status(const std::string& path) override;
  std::vector<FolderEntry> list(const std::string& folder) override;
  std::string real_path(const std::string& path) override;
  bool is_own_name(const std::string& folder) override;
  std::unique_ptr<PendingFile> create(const std::string& path, const std::string& model) override;

 private:
  struct File {
    std::string content;  // or the cause
    bool is_readable;
    std::uint64_t number;
  };

  /// The one absolute name of a path at or below a mount; empty for any other path.
  [[nodiscard]] std::string own_name(std::string_view path) const;

  std::vector<std::string> mounts_;
  std::map<std::string, File> files_;
};

}  // namespace trainargs
