#include "base/utf8.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>

#include "base/not_found.h"
#include "base/text.h"

namespace trainargs {
namespace {

bool is_printable_ascii(char c) { return c >= ' ' && c <= '~'; }

/// Python keeps the stray bytes of a path as low surrogates, and pickles those as if UTF-8 had
/// them.
bool starts_with_low_surrogate(std::string_view text) {
  return text.size() >= 3 && text[0] == '\xED' && text.substr(1, 1) >= "\xB0" &&
         text.substr(1, 1) <= "\xBF" && text.substr(2, 1) >= "\x80" && text.substr(2, 1) <= "\xBF";
}

}  // namespace

CodePoint first_code_point(std::string_view text) {
  constexpr std::size_t kLongest = 4;
  constexpr char32_t kStrayBytes = 0xDC00;
  text = text.substr(0, kLongest);
  if (utf8::find_invalid(text) == 0 && !starts_with_low_surrogate(text))
    return {kStrayBytes + static_cast<unsigned char>(text[0]), 1, false};
  auto end = text.begin();
  const char32_t point = utf8::unchecked::next(end);
  return {point, static_cast<std::size_t>(end - text.begin()), true};
}

void append_utf8(std::string& out, char32_t point) {
  utf8::unchecked::append(point, std::back_inserter(out));
}

// Flattened, since the library makes a call for each character.
[[gnu::flatten]] std::size_t find_invalid_utf8(std::string_view text) {
  auto at = utf8::find_invalid(text.begin(), text.end());
  while (starts_with_low_surrogate({at, text.end()})) at = utf8::find_invalid(at + 3, text.end());
  return at == text.end() ? kNone : static_cast<std::size_t>(at - text.begin());
}

std::size_t count_code_points(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(first_code_point(text).size);
  return count;
}

bool is_unprintable(char32_t point) {
  const auto in = [point](char32_t first, char32_t last) {
    return point >= first && point <= last;
  };
  return in(0, 0x1F) || in(0x7F, 0x9F) || in(0x2028, 0x202E) || in(0x2066, 0x2069) ||
         in(0xD800, 0xDFFF);
}

std::string unicode_escape(char32_t point) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string escape = "\\u";
  for (const unsigned shift : {12U, 8U, 4U, 0U}) escape += kDigits[(point >> shift) & 0xFU];
  return escape;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, is_printable_ascii)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    if (is_unprintable(point.value)) {
      out += unicode_escape(point.value);
    } else {
      out += text.substr(0, point.size);
    }
    text.remove_prefix(point.size);
  }
  return out;
}

std::string markdown_text(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    if (c == '<' || c == '>' || c == '&') {
      out += c == '&' ? "&amp;" : (c == '<' ? "&lt;" : "&gt;");
      continue;
    }
    if (contains("\\`*_[]|~#!$@", std::string_view(&c, 1))) out += '\\';
    out += c;
  }
  return out;
}

std::string shortened(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  std::size_t cut = 0;
  for (std::size_t end = 0; end <= longest; end += first_code_point(text.substr(end)).size)
    cut = end;
  return concat(text.substr(0, cut), "...");
}

}  // namespace trainargs
