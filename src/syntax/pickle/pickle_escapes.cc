#include "syntax/pickle/pickle_escapes.h"

#include <charconv>
#include <cstdint>

#include "base/failure.h"
#include "base/utf8.h"

namespace trainargs::pickle {
namespace {

std::uint32_t take_hex(std::string_view& text, std::size_t digits) {
  std::uint32_t value = 0;
  if (text.size() < digits ||
      std::from_chars(text.data(), text.data() + digits, value, 16).ptr != text.data() + digits ||
      value > 0x10FFFF) {
    fail_corrupt("its pickle has a malformed escape in a string");
  }
  text.remove_prefix(digits);
  return value;
}

}  // namespace

std::string decode_raw_unicode(std::string_view line) {
  std::string out;
  while (!line.empty()) {
    if (line.starts_with("\\u") || line.starts_with("\\U")) {
      const std::size_t digits = line[1] == 'u' ? 4 : 8;
      line.remove_prefix(2);
      append_utf8(out, take_hex(line, digits));
    } else {
      append_utf8(out, static_cast<unsigned char>(line[0]));
      line.remove_prefix(1);
    }
  }
  return out;
}

std::string decode_quoted_bytes(std::string_view line) {
  if (line.size() < 2 || line.front() != line.back() || (line[0] != '\'' && line[0] != '"')) {
    fail_corrupt("its pickle has a string without quotes");
  }
  line = line.substr(1, line.size() - 2);
  constexpr std::string_view kLetters = "nrt";
  constexpr std::string_view kMeanings = "\n\r\t";
  std::string out;
  while (!line.empty()) {
    const bool escaped = line[0] == '\\' && line.size() > 1;
    const char c = line[escaped ? 1 : 0];
    line.remove_prefix(escaped ? 2 : 1);
    if (escaped && c == 'x') {
      out += static_cast<char>(take_hex(line, 2));
    } else {
      const std::size_t letter = escaped ? kLetters.find(c) : std::string_view::npos;
      out += letter == std::string_view::npos ? c : kMeanings[letter];
    }
  }
  return out;
}

}  // namespace trainargs::pickle
