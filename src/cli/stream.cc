#include "cli/stream.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "engine/disk.h"

namespace trainargs {

Stream::Stream(int descriptor)
    : writer_([descriptor](std::string_view bytes) {
        return write_all(descriptor, bytes) || errno == EPIPE;
      }),
      descriptor_(descriptor) {}

Stream& Stream::print(const Screened& text) {
  constexpr std::size_t kBuffer = 65536;
  buffer_ += text.text();
  if (buffer_.size() >= kBuffer) flush();
  return *this;
}

bool Stream::flush() {
  if (!buffer_.empty() && !writer_(buffer_)) failed_ = true;
  buffer_.clear();
  return !failed_;
}

bool Stream::is_terminal() const { return ::isatty(descriptor_) == 1; }

void reserve_standard_streams() {
  std::array<pollfd, 3> streams{
      {{STDIN_FILENO, 0, 0}, {STDOUT_FILENO, 0, 0}, {STDERR_FILENO, 0, 0}}};
  if (::poll(streams.data(), streams.size(), 0) <= 0) return;
  for (const pollfd& stream : streams) {
    // `open` gives the lowest free number.
    if ((stream.revents & POLLNVAL) != 0)
      ::open("/dev/null", stream.fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace trainargs
