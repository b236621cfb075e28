// Files as they would be after some edits, which are only in memory.
#pragma once

#include <map>
#include <string>

#include "fs/forwarding_file_system.h"

namespace trainargs {

/// Safe for several threads while nothing is put.
class Overlay final : public ForwardingFileSystem {
 public:
  using ForwardingFileSystem::ForwardingFileSystem;

  /// The bytes show under every name of the file. It may be a stream, which can be read only once.
  void put(const std::string& path, std::string bytes);

  std::string read(const std::string& path, Streams streams) override;
  std::optional<std::string> read_start(const std::string& path, std::size_t most) override;
  FileStatus status(const std::string& path) override;

 private:
  using Identity = std::pair<std::uint64_t, std::uint64_t>;

  [[nodiscard]] Identity identity_of(const std::string& path);
  [[nodiscard]] const std::string* find(const std::string& path);

  std::map<Identity, std::string> bytes_;
};

}  // namespace trainargs
