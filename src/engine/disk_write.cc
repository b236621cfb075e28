// Writes that never leave half a file under its real name.
#include <sys/file.h>

#include "engine/descriptor.h"
#include "engine/disk.h"
#include "value/text.h"

namespace trainargs {
namespace {

using posix::Descriptor;
using posix::Status;

/// One fixed name, so that the next run takes over whatever a killed one left.
std::string temporary_for(const std::string& path) {
  return concat(folder_of(path), ".", last_part(path, '/'), kTemporarySuffix);
}

/// Whether, once locked, the file still has its name: another writer may have renamed it meanwhile.
bool holds(const Descriptor& file, const std::string& name, Status& status) {
  ::flock(file.get(), LOCK_EX);  // a file system without locks is left to chance
  Status named{};
  return ::fstat(file.get(), &status) == 0 && ::lstat(name.c_str(), &named) == 0 &&
         status.st_dev == named.st_dev && status.st_ino == named.st_ino;
}

/// Only root may give a file away. Anyone else keeps at least the group, where that is allowed.
bool take_after(const Descriptor& file, const Status& old) {
  [[maybe_unused]] const bool kept = ::fchown(file.get(), old.st_uid, old.st_gid) == 0 ||
                                     ::fchown(file.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
  return ::fchmod(file.get(), old.st_mode & ALLPERMS) == 0;
}

class DiskFile final : public PendingFile {
 public:
  explicit DiskFile(const std::string& path) : path_(path), old_(posix::status_of(path)) {
    if (old_ && !S_ISREG(old_->st_mode)) {  // /dev/null, or a pipe
      expect(file_.emplace(path, O_WRONLY).is_open());
      return;
    }
    const std::string name = temporary_for(path);
    Status status{};
    do {
      if (!expect(file_.emplace(name, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK).is_open()))
        return;
    } while (!holds(*file_, name, status));
    temporary_ = name;
    expect((status.st_size == 0 || ::ftruncate(file_->get(), 0) == 0) &&
           (!old_ || take_after(*file_, *old_)));
  }
  DiskFile(const DiskFile&) = delete;
  DiskFile& operator=(const DiskFile&) = delete;
  ~DiskFile() override {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
  }

  void append(std::string_view bytes) override {
    if (failure_.empty()) expect(write_all(file_->get(), bytes));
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
  std::optional<Status> old_;
  std::optional<Descriptor> file_;
  std::string temporary_;  // while it is ours to remove
  std::string failure_;
};

}  // namespace

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

std::unique_ptr<PendingFile> Disk::create(const std::string& path) {
  return std::make_unique<DiskFile>(path);
}

void Disk::make_folders(const std::string& path) {
  if (path.empty() || ::mkdir(path.c_str(), ACCESSPERMS) == 0 || errno != ENOENT) return;
  make_folders(folder_of(std::string_view(path).substr(0, path.size() - 1)));
  ::mkdir(path.c_str(), ACCESSPERMS);  // a failure shows when the file is written
}

void Disk::remove(const std::string& path) { ::unlink(path.c_str()); }

void Disk::clear_leftover(const std::string& path) {
  const std::string temporary = temporary_for(path);
  const Descriptor file(temporary, O_WRONLY | O_NOFOLLOW | O_NONBLOCK);
  Status status{};
  if (file.is_open() && holds(file, temporary, status)) ::unlink(temporary.c_str());
}

}  // namespace trainargs
