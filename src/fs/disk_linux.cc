#include <sys/xattr.h>

#include "base/text.h"
#include "fs/disk_posix.h"

namespace trainargs {

std::uint64_t posix::change_time(const Stat& status) {
  return static_cast<std::uint64_t>(status.st_ctim.tv_sec) * 1'000'000'000 +
         static_cast<std::uint64_t>(status.st_ctim.tv_nsec);
}

bool posix::flush(const Descriptor& file) { return ::fsync(file.get()) == 0; }

bool posix::copy_extended_attributes(const std::string& from, const Descriptor& to) {
  constexpr std::size_t kMostBytes = 65536;  // the kernel's limit, for the names and for a value
  // A new file inherits its folder's list, which the old one may not have.
  ::fremovexattr(to.get(), "system.posix_acl_access");
  std::string names(kMostBytes, '\0');
  const ssize_t length = ::listxattr(from.c_str(), names.data(), names.size());
  if (length < 0) return errno == ENOTSUP;
  names.resize(static_cast<std::size_t>(length));
  std::string value(kMostBytes, '\0');
  for (const std::string_view listed : split(names, std::string_view("\0", 1))) {
    const std::string name(listed);
    const ssize_t size = ::getxattr(from.c_str(), name.c_str(), value.data(), value.size());
    const bool is_copied = size >= 0 && ::fsetxattr(to.get(), name.c_str(), value.data(),
                                                    static_cast<std::size_t>(size), 0) == 0;
    // A security module labels new files itself, and may let nobody else do so.
    if (!is_copied && !name.starts_with("security.")) return false;
  }
  return true;
}

}  // namespace trainargs
