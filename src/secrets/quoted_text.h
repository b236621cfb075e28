// Strings and comments, found without a parser so that code with a syntax error is covered too.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace trainargs {

struct TextRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct QuotedText {
  TextRange inside;
  std::size_t after = 0;  // the closing quote; a string that is never closed ends with its line
};

/// The string whose opening quote stands at `at`. Inside another string, that may be `\"`.
[[nodiscard]] std::optional<QuotedText> quoted_text_at(std::string_view text, std::size_t at);

/// A part of a source that is no Python code.
struct Passage {
  TextRange range;
  bool is_prose = false;  // a string or a comment, as opposed to a config or commands
};

/// In rising order. For any syntax but Python, that is the whole text.
[[nodiscard]] std::vector<Passage> passages_of(const Source& source);

}  // namespace trainargs
