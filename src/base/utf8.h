// UTF-8 as Python keeps it, where a string may hold a lone surrogate.
#pragma once

#include <string>
#include <string_view>

namespace trainargs {

struct CodePoint {
  char32_t value;
  std::size_t size;
  bool valid;
};

/// The first code point of a non-empty text. A stray byte becomes U+DC80 and up, as in Python's
/// file names.
[[nodiscard]] CodePoint first_code_point(std::string_view text);

void append_utf8(std::string& out, char32_t point);

/// The offset of the first stray byte, or npos.
[[nodiscard]] std::size_t find_invalid_utf8(std::string_view text);

[[nodiscard]] std::size_t count_code_points(std::string_view text);

/// Controls, surrogates, and characters that break lines or reorder text on a screen.
[[nodiscard]] bool is_unprintable(char32_t point);

/// "\u001b".
[[nodiscard]] std::string unicode_escape(char32_t point);

/// `text` with unprintable characters escaped, so that it cannot steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// Text that Markdown shows as it is, in a table too.
[[nodiscard]] std::string markdown_text(std::string_view text);

/// `text`, cut between two characters and marked with "..." if it has over `longest` bytes.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t longest);

}  // namespace trainargs
