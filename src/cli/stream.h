// All that the program prints goes through a Stream, which takes only redacted text.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "secrets/redacted.h"

namespace trainargs {

/// Buffered output.
class Stream {
 public:
  /// Takes bytes, and says whether that went well.
  using Writer = std::function<bool(std::string_view)>;

  /// When the descriptor's reader has gone, the rest is discarded and the work goes on.
  explicit Stream(int descriptor);
  explicit Stream(Writer writer) : writer_(std::move(writer)) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { flush(); }

  Stream& print(const Redacted& text);
  /// For the program's own words. What comes of a file is redacted with that file's secrets.
  Stream& say(std::string_view text) { return print(redact(std::string(text))); }

  /// False if something could not be written.
  bool flush();
  [[nodiscard]] bool is_terminal() const;

 private:
  Writer writer_;
  int descriptor_ = -1;
  std::string buffer_;
  bool failed_ = false;
};

struct Console {
  Stream out{1};
  Stream err{2};
};

}  // namespace trainargs
