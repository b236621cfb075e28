#include <copyfile.h>

#include "fs/disk_posix.h"

namespace trainargs {

std::uint64_t posix::change_time(const Stat& status) {
  return static_cast<std::uint64_t>(status.st_ctimespec.tv_sec) * 1'000'000'000 +
         static_cast<std::uint64_t>(status.st_ctimespec.tv_nsec);
}

// Here fsync leaves the bytes in the drive's cache, but it is all that a network share offers.
bool posix::flush(const Descriptor& file) {
  return ::fcntl(file.get(), F_FULLFSYNC) == 0 || ::fsync(file.get()) == 0;
}

bool posix::copy_extended_attributes(const std::string& from, const Descriptor& to) {
  const Descriptor model(from, O_RDONLY | O_NONBLOCK);
  return model.is_open() &&
         (::fcopyfile(model.get(), to.get(), nullptr, COPYFILE_XATTR | COPYFILE_ACL) == 0 ||
          errno == ENOTSUP);
}

}  // namespace trainargs
