// Splits Python 3.8 to 3.14 into tokens.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "base/value.h"

namespace trainargs::python {

/// An operator or a word of up to eight letters as one number, so that it compares in one step.
using Tag = std::uint64_t;

[[nodiscard]] constexpr Tag tag(std::string_view text) {
  Tag packed = 0;
  if (text.size() > sizeof(Tag)) return packed;
  for (const char c : text) packed = (packed << 8U) | static_cast<unsigned char>(c);
  return packed;
}

enum class TokenKind : std::uint8_t {
  name,
  keyword,
  punctuation,
  number,
  string,
  format_begin,  // an f-string or t-string: its fields follow, then format_end
  format_end,
  field_end,  // after the expression of each field
  magic,      // IPython's `!command` or `%magic`, to the end of its line
  newline,
  indent,
  dedent,
  end,
};

struct Token {
  Tag tag;
  std::uint32_t begin;
  std::uint32_t end;
  TokenKind kind;
};

/// A part of a text that parses on its own: a whole file, or a notebook's cell.
struct Piece {
  std::string_view text;  // the whole, which offsets count from
  Span span;
  bool is_ipython = false;  // magics are allowed, and so is an indented first line
};

/// A statement that does not parse, and is left out with its block.
struct Fault {
  Span at;
  std::string message;
  Span skipped;
};
using Faults = std::vector<Fault>;

/// A line that cannot be split becomes a `pass`. Throws ReadFailure past a limit.
[[nodiscard]] std::vector<Token> tokenize(const Piece& piece, Faults& faults);

/// Throws the failure on if it is no syntax error, or one too many.
void note_fault(const ReadFailure& failure, const Span& skipped, Faults& faults);

[[noreturn]] void fail_syntax(const Piece& piece, std::size_t at, std::string_view what);

}  // namespace trainargs::python
