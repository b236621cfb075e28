#include "cli/disk.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <system_error>

#include "cli/stream.h"
#include "read/failure.h"
#include "read/limits.h"
#include "value/text.h"

namespace trainargs::disk {
namespace {

using Status = struct stat;

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags)
      : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }
  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_unreadable(std::string_view what) {
  throw ReadFailure(Rule::unreadable_file, concat("cannot read the ", what, ": ", last_error()));
}

std::optional<Status> status_of(const std::string& path) {
  Status status{};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

bool is_same(const Status& left, const Status& right) {
  return left.st_dev == right.st_dev && left.st_ino == right.st_ino;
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

std::string temporary_for(const std::string& path) {
  return concat(folder_of(path), ".", last_part(path, '/'), kTemporarySuffix);
}

/// Whether, once locked, the file still has its name: another writer may have renamed it meanwhile.
bool holds(const Descriptor& file, const std::string& name, Status& status) {
  ::flock(file.get(), LOCK_EX);  // a file system without locks is left to chance
  Status named{};
  return ::fstat(file.get(), &status) == 0 && ::lstat(name.c_str(), &named) == 0 &&
         is_same(status, named);
}

}  // namespace

std::string read(const std::string& path) {
  // Opening a named pipe must not wait for a writer.
  const Descriptor file(path == "-" ? "/dev/null" : path, O_RDONLY | O_NONBLOCK);
  const int number = path == "-" ? STDIN_FILENO : file.get();
  Status status{};
  if (number < 0 || ::fstat(number, &status) != 0) fail_unreadable("file");
  const std::size_t size = S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
  if (size > limits::kFileBytes) fail_too_large();
  if (!S_ISREG(status.st_mode) && path != "-") ::fcntl(number, F_SETFL, O_RDONLY);
  std::string bytes;
  if (!read_into(bytes, number, size, limits::kFileBytes + 1)) fail_unreadable("file");
  if (bytes.size() > limits::kFileBytes) fail_too_large();
  return bytes;
}

std::optional<std::string> read_start(const std::string& path, std::size_t most) {
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);
  Status status{};
  std::string bytes;
  if (!file.is_open() || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      !read_into(bytes, file.get(), static_cast<std::size_t>(status.st_size), most)) {
    return std::nullopt;
  }
  return bytes;
}

std::string write_atomically(const std::string& path, std::string_view bytes) {
  const std::optional<Status> old = status_of(path);
  if (old && !S_ISREG(old->st_mode)) {  // /dev/null, or a pipe
    const Descriptor device(path, O_WRONLY);
    return device.is_open() && write_all(device.get(), bytes) ? "" : last_error();
  }
  // One fixed name, so that the next run takes over whatever a killed one left.
  const std::string temporary = temporary_for(path);
  for (;;) {
    const Descriptor file(temporary, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK);
    if (!file.is_open()) return last_error();
    Status status{};
    if (!holds(file, temporary, status)) continue;
    // Only a replacement waits for the disk, as only there is something to lose. Closing a copy of
    // the descriptor makes NFS report its errors before the rename.
    if ((status.st_size == 0 || ::ftruncate(file.get(), 0) == 0) &&
        (!old || ::fchmod(file.get(), old->st_mode & ALLPERMS) == 0) &&
        write_all(file.get(), bytes) &&
        (old ? ::fsync(file.get()) : ::close(::dup(file.get()))) == 0 &&
        ::rename(temporary.c_str(), path.c_str()) == 0) {
      return {};
    }
    std::string cause = last_error();
    ::unlink(temporary.c_str());
    return cause;
  }
}

void clear_leftover(const std::string& path) {
  const std::string temporary = temporary_for(path);
  const Descriptor file(temporary, O_WRONLY | O_NOFOLLOW | O_NONBLOCK);
  Status status{};
  if (file.is_open() && holds(file, temporary, status)) ::unlink(temporary.c_str());
}

bool exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

bool is_folder(const std::string& path) {
  const std::optional<Status> status = status_of(path);
  return status && S_ISDIR(status->st_mode);
}

bool is_file(const std::string& path) {
  const std::optional<Status> status = status_of(path);
  return status && S_ISREG(status->st_mode);
}

bool is_same_file(const std::string& left, const std::string& right) {
  const std::optional<Status> a = status_of(left);
  const std::optional<Status> b = a ? status_of(right) : std::nullopt;
  return b && is_same(*a, *b);
}

void make_folders(const std::string& path) {
  if (path.empty() || ::mkdir(path.c_str(), ACCESSPERMS) == 0 || errno != ENOENT) return;
  make_folders(folder_of(std::string_view(path).substr(0, path.size() - 1)));
  ::mkdir(path.c_str(), ACCESSPERMS);  // a failure shows when the file is written
}

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  return ::realpath(path.empty() ? "." : path.c_str(), resolved.data()) ? resolved.data() : path;
}

std::vector<FolderEntry> list(const std::string& folder) {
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

std::string folder_of(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

}  // namespace trainargs::disk
