#include "syntax/encoding.h"

#include <utf8.h>

#include "base/failure.h"
#include "base/text.h"

namespace trainargs {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kMark = "\xEF\xBB\xBF";

std::size_t shift_of(const Encoding& encoding, std::size_t byte) {
  return 8 * (encoding.big_endian ? encoding.unit_size - 1U - byte : byte);
}

std::string decode_wide(std::string_view bytes, const Encoding& encoding) {
  if (bytes.size() % encoding.unit_size != 0) fail_truncated("it ends inside a character");
  std::u32string units(bytes.size() / encoding.unit_size, 0);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    units[at / encoding.unit_size] |= char32_t{static_cast<unsigned char>(bytes[at])}
                                      << shift_of(encoding, at % encoding.unit_size);
  }
  try {
    return encoding.unit_size == 2 ? utf8::utf16to8(std::u16string(units.begin(), units.end()))
                                   : utf8::utf32to8(units);
  } catch (const utf8::exception&) {
    fail_corrupt(encoding.unit_size == 2 ? "it is not valid UTF-16" : "it is not valid UTF-32");
  }
}

template <typename Units>
std::string bytes_of_units(const Units& units, const Encoding& encoding) {
  std::string bytes;
  for (const char32_t unit : units) {
    for (std::size_t byte = 0; byte < encoding.unit_size; ++byte)
      bytes += static_cast<char>(unit >> shift_of(encoding, byte));
  }
  return bytes;
}

}  // namespace

Encoding encoding_of(std::string_view bytes) {
  if (bytes.starts_with(kMark)) return {1, false, true};
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false, true};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, false, true};
  if (bytes.starts_with("\xFE\xFF")) return {2, true, true};
  return {};
}

void decode_text(std::string_view bytes, Source& source, std::uint8_t source_index) {
  const Encoding encoding = source.encoding = encoding_of(bytes);
  if (encoding.byte_order_mark)
    bytes.remove_prefix(encoding.unit_size == 1 ? 3 : encoding.unit_size);
  source.text = encoding.unit_size == 1 ? std::string(bytes) : decode_wide(bytes, encoding);
  if (const std::size_t at = source.text.find('\0'); at != std::string::npos) {
    throw ReadFailure(Rule::syntax_error, "a NUL byte stands in the text",
                      "if it is UTF-16 without a byte order mark, save it as UTF-8; else it is "
                      "damaged, or no text file",
                      span_of(at, at + 1, source_index));
  }
  if (const std::size_t at = utf8::find_invalid(source.text); at != std::string::npos) {
    throw ReadFailure(Rule::syntax_error, "the text is not valid UTF-8",
                      "it may be in an encoding such as Windows-1252: save it as UTF-8",
                      span_of(at, at + 1, source_index));
  }
}

std::string encode_text(std::string_view text, const Encoding& encoding) {
  std::string marked = concat(encoding.byte_order_mark ? kMark : "", text);
  if (encoding.unit_size == 1) return marked;
  marked = utf8::replace_invalid(marked);
  return encoding.unit_size == 2 ? bytes_of_units(utf8::utf8to16(marked), encoding)
                                 : bytes_of_units(utf8::utf8to32(marked), encoding);
}

}  // namespace trainargs
