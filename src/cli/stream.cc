#include "cli/stream.h"

#include <unistd.h>

#include <cerrno>

namespace trainargs {

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

Stream& Stream::operator<<(std::string_view text) {
  constexpr std::size_t kBuffer = 65536;
  buffer_ += text;
  if (buffer_.size() >= kBuffer) flush();
  return *this;
}

bool Stream::flush() {
  if (!write_all(descriptor_, buffer_) && errno != EPIPE) failed_ = true;
  buffer_.clear();
  return !failed_;
}

bool Stream::is_terminal() const { return ::isatty(descriptor_) == 1; }

}  // namespace trainargs
