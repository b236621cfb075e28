#include "fs/disk_posix.h"

#include <dirent.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <memory>

#include "base/system/posix.h"
#include "fs/disk.h"
#include "fs/disk_common.h"

namespace trainargs {
namespace {

bool read_descriptor(std::string& bytes, int file, std::size_t size, std::size_t most) {
  return disk::read_into(bytes, size, most,
                         [&](char* buffer, std::size_t room) -> std::optional<std::size_t> {
                           for (;;) {
                             if (const ssize_t count = ::read(file, buffer, room); count >= 0)
                               return static_cast<std::size_t>(count);
                             if (errno != EINTR) return std::nullopt;
                           }
                         });
}

}  // namespace

std::string Disk::read(const std::string& path, Streams streams) {
  // Opening a named pipe must not wait for a writer.
  const posix::Descriptor file(path == "-" ? "/dev/null" : path, O_RDONLY | O_NONBLOCK);
  const int number = path == "-" ? STDIN_FILENO : file.get();
  posix::Stat status{};
  if (number < 0 || ::fstat(number, &status) != 0)
    disk::fail_unreadable("file", posix::last_error());
  const std::size_t size = S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
  if (!S_ISREG(status.st_mode) && streams == Streams::refuse) disk::fail_irregular();
  disk::require_small(size);
  if (!S_ISREG(status.st_mode) && path != "-") ::fcntl(number, F_SETFL, O_RDONLY);
  std::string bytes;
  if (!read_descriptor(bytes, number, size, limits::kFileBytes + 1))
    disk::fail_unreadable("file", posix::last_error());
  disk::require_small(bytes.size());
  return bytes;
}

std::optional<std::string> Disk::read_start(const std::string& path, std::size_t most) {
  const posix::Descriptor file(path, O_RDONLY | O_NONBLOCK);
  posix::Stat status{};
  std::string bytes;
  if (!file.is_open() || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      !read_descriptor(bytes, file.get(), static_cast<std::size_t>(status.st_size), most)) {
    return std::nullopt;
  }
  return bytes;
}

FileStatus Disk::status(const std::string& path) {
  using Kind = FileStatus::Kind;
  const std::optional<posix::Stat> status = posix::status_of(path);
  if (!status) return {};
  const Kind other = S_ISDIR(status->st_mode) ? Kind::folder : Kind::stream;
  // By its mode, since root may write to anything.
  const bool is_read_only = (status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
  return {S_ISREG(status->st_mode) ? Kind::file : other,
          static_cast<std::uint64_t>(status->st_dev),
          status->st_ino,
          status->st_nlink,
          is_read_only,
          static_cast<std::uint64_t>(status->st_size),
          posix::change_time(*status)};
}

std::string Disk::real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  return ::realpath(path.empty() ? "." : path.c_str(), resolved.data()) ? resolved.data() : path;
}

bool Disk::is_own_name(const std::string& folder) {
  const std::string path = folder.substr(0, folder.size() - 1);
  posix::Stat status{};
  return !among({"", ".", ".."}, last_part(path, '/')) && ::lstat(path.c_str(), &status) == 0 &&
         S_ISDIR(status.st_mode);
}

std::vector<FolderEntry> Disk::list(const std::string& folder) {
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> listing(
      ::opendir(folder.empty() ? "." : folder.c_str()));
  if (!listing) disk::fail_unreadable("folder", posix::last_error());
  std::vector<FolderEntry> entries;
  for (errno = 0; const dirent* entry = ::readdir(listing.get()); errno = 0) {
    if (among({".", ".."}, entry->d_name)) continue;
    posix::Stat status{};
    const bool probed =
        entry->d_type == DT_UNKNOWN &&
        ::fstatat(::dirfd(listing.get()), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    entries.push_back({entry->d_name, probed ? S_ISDIR(status.st_mode) : entry->d_type == DT_DIR});
  }
  if (errno != 0) disk::fail_unreadable("folder", posix::last_error());
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

}  // namespace trainargs
