#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "base/diagnostic.h"
#include "base/limits.h"

namespace trainargs {

/// Why a file cannot be read at all.
class ReadFailure : public std::exception {
 public:
  ReadFailure(Rule rule, std::string message, std::string help = {}, const Span& span = {});
  explicit ReadFailure(Diagnostic finding) : finding_(std::move(finding)) {}
  [[nodiscard]] const char* what() const noexcept override { return finding_.message.c_str(); }
  [[nodiscard]] const Diagnostic& finding() const { return finding_; }

 private:
  Diagnostic finding_;
};

[[noreturn]] void fail_truncated(std::string_view where);
[[noreturn]] void fail_corrupt(std::string_view what);
[[noreturn]] void fail_weights(std::string_view evidence);
[[noreturn]] void fail_several_documents(std::string_view syntax, const Span& second);
[[noreturn]] void fail_limit(std::string_view what, std::size_t limit, const Span& span = {});

/// The warning for a file that a search had to pass over, and that could be ours.
[[nodiscard]] Diagnostic unread_file(Diagnostic cause);

/// Counts what an input expands to, and throws past the limits.
class ExpansionBudget {
 public:
  void spend(std::size_t values, std::size_t text_bytes, const Span& span = kNowhere) {
    values_ += values;
    text_bytes_ += text_bytes;
    if (values_ > limits::kExpandedValues || text_bytes_ > limits::kExpandedTextBytes) fail(span);
  }
  [[nodiscard]] std::size_t values() const { return values_; }
  [[nodiscard]] std::size_t text_bytes() const { return text_bytes_; }

 private:
  static constexpr Span kNowhere{};

  [[noreturn]] void fail(const Span& span) const;

  std::size_t values_ = 0;
  std::size_t text_bytes_ = 0;
};

void require_depth(std::size_t depth, const Span& span = {});

}  // namespace trainargs
