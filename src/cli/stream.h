#pragma once

#include <string>
#include <string_view>

namespace trainargs {

[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

/// Buffered output. When its reader has gone, the rest is discarded and the work goes on.
class Stream {
 public:
  explicit Stream(int descriptor) : descriptor_(descriptor) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { flush(); }

  Stream& operator<<(std::string_view text);
  /// False if something could not be written, other than to a closed pipe.
  bool flush();
  [[nodiscard]] bool is_terminal() const;

 private:
  int descriptor_;
  std::string buffer_;
  bool failed_ = false;
};

struct Console {
  Stream out{1};
  Stream err{2};
};

}  // namespace trainargs
