// Every read and write of a file goes through here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trainargs::disk {

/// "-" is standard input. Throws ReadFailure.
[[nodiscard]] std::string read(const std::string& path);

/// The first bytes of a regular file; nothing if there is none, or it cannot be read.
[[nodiscard]] std::optional<std::string> read_start(const std::string& path, std::size_t most);

/// Replaces the file in one step, keeping its mode. Returns the cause of a failure, or "".
[[nodiscard]] std::string write_atomically(const std::string& path, std::string_view bytes);

/// Removes what a killed write to `path` left behind.
void clear_leftover(const std::string& path);
inline constexpr std::string_view kTemporarySuffix = ".trainargs-tmp";

[[nodiscard]] bool exists(const std::string& path);
[[nodiscard]] bool is_folder(const std::string& path);
[[nodiscard]] bool is_file(const std::string& path);
[[nodiscard]] bool is_same_file(const std::string& left, const std::string& right);
void make_folders(const std::string& path);
/// Absolute, with links resolved; `path` itself if that fails.
[[nodiscard]] std::string real_path(const std::string& path);

struct FolderEntry {
  std::string name;
  bool is_folder;  // a link to one is not
};

/// Sorted by name. Throws ReadFailure.
[[nodiscard]] std::vector<FolderEntry> list(const std::string& folder);

/// "a/b/" for "a/b/c", and "" for "c".
[[nodiscard]] std::string folder_of(std::string_view path);

}  // namespace trainargs::disk
