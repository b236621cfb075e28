// The engine reaches files only through this interface.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trainargs {

struct FileStatus {
  enum class Kind : std::uint8_t { missing, file, folder, stream };
  Kind kind = Kind::missing;
  std::uint64_t device = 0;
  std::uint64_t number = 0;
  std::uint64_t names = 0;  // how many hard links it has
  bool is_read_only = false;
  std::uint64_t size = 0;
  std::uint64_t changed = 0;  // a time that the system sets, and that no copy of the file has

  [[nodiscard]] bool exists() const { return kind != Kind::missing; }
  [[nodiscard]] bool is_file() const { return kind == Kind::file; }
  [[nodiscard]] bool is_folder() const { return kind == Kind::folder; }
  [[nodiscard]] bool is_same_as(const FileStatus& other) const {
    return exists() && other.exists() && device == other.device && number == other.number;
  }
};

struct FolderEntry {
  std::string name;
  bool is_folder;  // a link to one is not
};

/// A file in the making. It takes its name in one step at `commit`, and else leaves no trace.
class PendingFile {
 public:
  virtual ~PendingFile() = default;
  /// After a failure, these do nothing.
  virtual void append(std::string_view bytes) = 0;
  virtual void commit() = 0;
  /// The cause of the first failure, or "".
  [[nodiscard]] virtual std::string failure() const = 0;
};

/// Whether a pipe or a device may be read, which can wait for ever.
enum class Streams : std::uint8_t { read, refuse };

inline constexpr std::string_view kTemporarySuffix = ".trainargs-tmp";

/// Safe for several threads.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// "-" is standard input. Throws ReadFailure.
  [[nodiscard]] virtual std::string read(const std::string& path, Streams streams) = 0;
  /// The first bytes of a regular file; nothing if there is none, or it cannot be read.
  [[nodiscard]] virtual std::optional<std::string> read_start(const std::string& path,
                                                              std::size_t most) = 0;
  /// Of what the path leads to, through links.
  [[nodiscard]] virtual FileStatus status(const std::string& path) = 0;
  /// Sorted by name. Throws ReadFailure.
  [[nodiscard]] virtual std::vector<FolderEntry> list(const std::string& folder) = 0;
  /// Absolute, with links resolved; `path` itself if that fails.
  [[nodiscard]] virtual std::string real_path(const std::string& path) = 0;
  /// Whether the real path of "a/b/" is that of "a/" with "b/", which is quicker to tell. False if
  /// that is not sure.
  [[nodiscard]] virtual bool is_own_name(const std::string& folder) = 0;

  /// The file takes the mode, owner and extended attributes of `model`, if that exists. A second
  /// writer of the same path waits for the first.
  [[nodiscard]] virtual std::unique_ptr<PendingFile> create(const std::string& path,
                                                            const std::string& model) = 0;
  virtual void make_folders(const std::string& path) = 0;
  /// Removes what a killed write to `path` left behind.
  virtual void clear_leftover(const std::string& path) = 0;

  // The rest return the cause of a failure, or "".

  /// Removes the name, and never what a link leads to.
  virtual std::string remove(const std::string& path) = 0;
  /// Replaces `to` in one step.
  [[nodiscard]] virtual std::string rename(const std::string& from, const std::string& to) = 0;
  /// Waits until a file's bytes, or the names in a folder, would outlast a power cut.
  [[nodiscard]] virtual std::string flush(const std::string& path) = 0;

  [[nodiscard]] std::string write(const std::string& path, std::string_view bytes) {
    return write_like(path, path, bytes);
  }
  [[nodiscard]] std::string write_like(const std::string& path, const std::string& model,
                                       std::string_view bytes) {
    const std::unique_ptr<PendingFile> file = create(path, model);
    file->append(bytes);
    file->commit();
    return file->failure();
  }
};

/// "a/b/" for "a/b/c", and "" for "c".
[[nodiscard]] inline std::string folder_of(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

}  // namespace trainargs
