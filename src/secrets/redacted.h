// The one gate that all output passes.
#pragma once

#include <string>
#include <utility>

#include "base/source.h"

namespace trainargs {

class Redacted;

/// Stars out whatever has a token's look, and each secret of `sources`: as written, as JSON and
/// Markdown escape it, and cut short by "...". A secret that could pass for an ordinary word or a
/// number is left, since its stars would fall on our own words too; it is already out of the tree
/// and the excerpts.
///
/// Not for a user's file that `--fix` rewrites, which must keep its secrets.
[[nodiscard]] Redacted redact(std::string text, const Sources& sources = {});

/// Text without secrets.
class Redacted {
 public:
  Redacted() = default;

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool empty() const { return text_.empty(); }
  Redacted& operator+=(const Redacted& more) {
    text_ += more.text_;
    return *this;
  }

 private:
  friend Redacted redact(std::string text, const Sources& sources);
  explicit Redacted(std::string text) : text_(std::move(text)) {}

  std::string text_;
};

}  // namespace trainargs
