#include "cli/stream.h"

#include "base/system/system.h"

namespace trainargs {

Stream::Stream(int descriptor)
    : writer_(
          [descriptor](std::string_view bytes) { return os::write_to_stream(descriptor, bytes); }),
      descriptor_(descriptor) {}

Stream& Stream::print(const Redacted& text) {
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

bool Stream::is_terminal() const { return os::is_terminal(descriptor_); }

}  // namespace trainargs
