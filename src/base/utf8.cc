#include "base/utf8.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/text.h"

namespace trainargs {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }
bool is_printable_ascii(char c) { return c >= ' ' && c <= '~'; }

}  // namespace

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80U) return {lead, 1, true};
  const CodePoint stray{0xDC00U + lead, 1, false};
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return stray;
  char32_t point = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!is_continuation(byte)) return stray;
    point = (point << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
  // Python keeps the stray bytes of a path as low surrogates; high ones have no such use.
  const bool is_high_surrogate = point >= 0xD800U && point < 0xDC00U;
  if (point < kSmallest.at(size) || point > 0x10FFFFU || is_high_surrogate) return stray;
  return {point, size, true};
}

void append_utf8(std::string& out, char32_t point) {
  if (point < 0x80U) {
    out += static_cast<char>(point);
    return;
  }
  const unsigned tail = 1U + (point >= 0x800U ? 1U : 0U) + (point >= 0x10000U ? 1U : 0U);
  out += static_cast<char>((0xFF80U >> tail) | (point >> (6 * tail)));
  for (unsigned i = tail; i-- > 0;) out += static_cast<char>(0x80U | ((point >> (6 * i)) & 0x3FU));
}

std::size_t find_invalid_utf8(std::string_view text) {
  constexpr std::uint64_t kHighBits = 0x8080808080808080U;
  constexpr std::size_t kWord = sizeof kHighBits;
  const auto is_ascii_from = [&](std::size_t at) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, kWord);
    return (word & kHighBits) == 0;
  };
  for (std::size_t at = 0; at < text.size();) {
    while (at + kWord <= text.size() && is_ascii_from(at)) at += kWord;
    if (at + kWord > text.size() && text.size() >= kWord && is_ascii_from(text.size() - kWord))
      break;
    while (at < text.size() && static_cast<unsigned char>(text[at]) < 0x80U) ++at;
    if (at == text.size()) break;
    const CodePoint point = first_code_point(text.substr(at));
    if (!point.valid) return at;
    at += point.size;
  }
  return std::string_view::npos;
}

std::size_t count_code_points(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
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
  while (longest > 0 && is_continuation(text[longest])) --longest;
  return std::string(text.substr(0, longest)) + "...";
}

}  // namespace trainargs
