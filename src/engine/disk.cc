#include "engine/disk.h"

#include <dirent.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

#include "engine/descriptor.h"
#include "read/failure.h"
#include "read/limits.h"
#include "value/text.h"

namespace trainargs {
namespace {

using posix::Descriptor;
using posix::last_error;
using posix::Status;

[[noreturn]] void fail_unreadable(std::string_view what) {
  throw ReadFailure(Rule::unreadable_file, concat("cannot read the ", what, ": ", last_error()));
}

/// Reads until the end or `most` bytes. With a known size, one call is enough.
bool read_into(std::string& bytes, int file, std::size_t size, std::size_t most) {
  constexpr std::size_t kChunk = 65536;
  for (;;) {
    const std::size_t have = bytes.size();
    if (have >= most || (size > 0 && have >= size)) return true;
    bytes.resize(std::min(size > 0 ? size : have + kChunk, most));
    const ssize_t count = ::read(file, bytes.data() + have, bytes.size() - have);
    bytes.resize(have + static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    if (count == 0 || (count < 0 && errno != EINTR)) return count == 0;
  }
}

[[noreturn]] void fail_too_large() {
  throw ReadFailure(
      Rule::limit_exceeded,
      concat("the file is over the limit of ", std::to_string(limits::kFileBytes / limits::kMiB),
             " MiB: it may hold model weights or data, but not training arguments"));
}

}  // namespace

std::string Disk::read(const std::string& path, Streams streams) {
  // Opening a named pipe must not wait for a writer.
  const Descriptor file(path == "-" ? "/dev/null" : path, O_RDONLY | O_NONBLOCK);
  const int number = path == "-" ? STDIN_FILENO : file.get();
  Status status{};
  if (number < 0 || ::fstat(number, &status) != 0) fail_unreadable("file");
  const std::size_t size = S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
  if (!S_ISREG(status.st_mode) && streams == Streams::refuse)
    throw ReadFailure(Rule::unreadable_file, "this is not a regular file");
  if (size > limits::kFileBytes) fail_too_large();
  if (!S_ISREG(status.st_mode) && path != "-") ::fcntl(number, F_SETFL, O_RDONLY);
  std::string bytes;
  if (!read_into(bytes, number, size, limits::kFileBytes + 1)) fail_unreadable("file");
  if (bytes.size() > limits::kFileBytes) fail_too_large();
  return bytes;
}

std::optional<std::string> Disk::read_start(const std::string& path, std::size_t most) {
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);
  Status status{};
  std::string bytes;
  if (!file.is_open() || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      !read_into(bytes, file.get(), static_cast<std::size_t>(status.st_size), most)) {
    return std::nullopt;
  }
  return bytes;
}

FileStatus Disk::status(const std::string& path) {
  using Kind = FileStatus::Kind;
  const std::optional<Status> status = posix::status_of(path);
  if (!status) return {};
  const Kind other = S_ISDIR(status->st_mode) ? Kind::folder : Kind::stream;
  // By its mode, since root may write to anything.
  const bool is_read_only = (status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
  return {S_ISREG(status->st_mode) ? Kind::file : other,
          status->st_dev,
          status->st_ino,
          status->st_nlink,
          is_read_only,
          static_cast<std::uint64_t>(status->st_size)};
}

std::string Disk::real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  return ::realpath(path.empty() ? "." : path.c_str(), resolved.data()) ? resolved.data() : path;
}

std::vector<FolderEntry> Disk::list(const std::string& folder) {
  // getdents spares opendir's buffer and status call, which count in a store of small folders.
  const Descriptor file(folder.empty() ? "." : folder, O_RDONLY | O_DIRECTORY);
  if (!file.is_open()) fail_unreadable("folder");
  std::vector<FolderEntry> entries;
  alignas(dirent64) std::array<char, 32768> buffer;
  for (ssize_t size = 0; (size = ::getdents64(file.get(), buffer.data(), buffer.size())) != 0;) {
    if (size < 0) fail_unreadable("folder");
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + at);
      at += entry->d_reclen;
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      Status status{};
      const bool probed = entry->d_type == DT_UNKNOWN &&
                          ::fstatat(file.get(), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
      entries.push_back(
          {std::string(name), probed ? S_ISDIR(status.st_mode) : entry->d_type == DT_DIR});
    }
  }
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

}  // namespace trainargs
