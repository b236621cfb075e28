// Writes that never leave half a file under its real name.
#include <sys/file.h>

#include <cstdio>

#include "base/system/posix.h"
#include "fs/disk.h"
#include "fs/disk_common.h"
#include "fs/disk_posix.h"

namespace trainargs {
namespace {

constexpr mode_t kPermissionBits = 07777;
constexpr mode_t kOpenToAll = 0777;  // less the umask

/// Whether, once locked, the file still has its name: another writer may have renamed it meanwhile.
bool holds(const posix::Descriptor& file, const std::string& name, posix::Stat& status) {
  ::flock(file.get(), LOCK_EX);  // a file system without locks is left to chance
  posix::Stat named{};
  return ::fstat(file.get(), &status) == 0 && ::lstat(name.c_str(), &named) == 0 &&
         status.st_dev == named.st_dev && status.st_ino == named.st_ino;
}

/// Only root may give a file away. Anyone else keeps at least the group, where that is allowed.
bool take_after(const posix::Descriptor& file, const std::string& model, const posix::Stat& old) {
  [[maybe_unused]] const bool kept = ::fchown(file.get(), old.st_uid, old.st_gid) == 0 ||
                                     ::fchown(file.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
  return posix::copy_extended_attributes(model, file) &&
         ::fchmod(file.get(), old.st_mode & kPermissionBits) == 0;
}

class PosixFile final : public PendingFile {
 public:
  PosixFile(const std::string& path, const std::string& model)
      : path_(path), old_(posix::status_of(path)) {
    if (old_ && !S_ISREG(old_->st_mode)) {  // /dev/null, or a pipe
      expect(file_.emplace(path, O_WRONLY).is_open());
      return;
    }
    const std::string name = disk::temporary_for(path);
    posix::Stat status{};
    do {
      if (!expect(file_.emplace(name, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK).is_open()))
        return;
    } while (!holds(*file_, name, status));
    temporary_ = name;
    const std::optional<posix::Stat> like = model == path ? old_ : posix::status_of(model);
    expect((status.st_size == 0 || ::ftruncate(file_->get(), 0) == 0) &&
           (!like || take_after(*file_, model, *like)));
  }
  PosixFile(const PosixFile&) = delete;
  PosixFile& operator=(const PosixFile&) = delete;
  ~PosixFile() override {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
  }

  void append(std::string_view bytes) override {
    if (failure_.empty()) expect(posix::write_all(file_->get(), bytes));
  }

  void commit() override {
    if (!failure_.empty() || temporary_.empty()) return;
    // Only a replacement waits for the disk, as only there is something to lose. Closing a copy of
    // the descriptor makes NFS report its errors before the rename.
    if (expect((old_ ? ::fsync(file_->get()) : ::close(::dup(file_->get()))) == 0 &&
               ::rename(temporary_.c_str(), path_.c_str()) == 0)) {
      temporary_.clear();
    }
  }

  [[nodiscard]] std::string failure() const override { return failure_; }

 private:
  bool expect(bool succeeded) {
    if (!succeeded) failure_ = posix::last_error();
    return succeeded;
  }

  std::string path_;
  std::optional<posix::Stat> old_;
  std::optional<posix::Descriptor> file_;
  std::string temporary_;  // while it is ours to remove
  std::string failure_;
};

}  // namespace

std::unique_ptr<PendingFile> Disk::create(const std::string& path, const std::string& model) {
  return std::make_unique<PosixFile>(path, model);
}

void Disk::make_folders(const std::string& path) {
  if (path.empty() || ::mkdir(path.c_str(), kOpenToAll) == 0 || errno != ENOENT) return;
  make_folders(folder_of(std::string_view(path).substr(0, path.size() - 1)));
  ::mkdir(path.c_str(), kOpenToAll);  // a failure shows when the file is written
}

std::string Disk::remove(const std::string& path) {
  return ::unlink(path.c_str()) == 0 ? "" : posix::last_error();
}

std::string Disk::rename(const std::string& from, const std::string& to) {
  return ::rename(from.c_str(), to.c_str()) == 0 ? "" : posix::last_error();
}

std::string Disk::flush(const std::string& path) {
  const posix::Descriptor file(path.empty() ? "." : path, O_RDONLY | O_NONBLOCK);
  // EINVAL is the answer of a file system that has nothing to wait for.
  return file.is_open() && (posix::flush(file) || errno == EINVAL) ? "" : posix::last_error();
}

void Disk::clear_leftover(const std::string& path) {
  const std::string temporary = disk::temporary_for(path);
  const posix::Descriptor file(temporary, O_WRONLY | O_NOFOLLOW | O_NONBLOCK);
  posix::Stat status{};
  if (file.is_open() && holds(file, temporary, status)) ::unlink(temporary.c_str());
}

}  // namespace trainargs
