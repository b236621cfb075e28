#include "syntax/encoding.h"

#include "base/failure.h"
#include "base/utf8.h"

namespace trainargs {
namespace {

using namespace std::string_view_literals;

constexpr char32_t kMark = 0xFEFF;
constexpr char32_t kHighSurrogate = 0xD800;
constexpr char32_t kLowSurrogate = 0xDC00;
constexpr char32_t kFirstPaired = 0x10000;
constexpr char32_t kSurrogateMask = 0x3FF;

Encoding detect(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return {1, false, true};
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false, true};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, false, true};
  if (bytes.starts_with("\xFE\xFF")) return {2, true, true};
  // Configs start with ASCII, so without a mark the zero bytes give UTF-16 away.
  if (bytes.size() >= 4 && bytes.size() % 2 == 0 && (bytes[0] == 0) == (bytes[2] == 0) &&
      (bytes[1] == 0) == (bytes[3] == 0) && (bytes[0] == 0) != (bytes[1] == 0)) {
    return {2, bytes[0] == 0, false};
  }
  return {};
}

unsigned shift_of(const Encoding& encoding, unsigned byte) {
  return 8 * (encoding.big_endian ? encoding.unit_size - 1 - byte : byte);
}

std::string decode_wide(std::string_view bytes, const Encoding& encoding) {
  if (bytes.size() % encoding.unit_size != 0) fail_truncated("it ends inside a character");
  const auto take = [&] {
    char32_t unit = 0;
    for (unsigned i = 0; i < encoding.unit_size; ++i) {
      unit |= char32_t{static_cast<unsigned char>(bytes[i])} << shift_of(encoding, i);
    }
    bytes.remove_prefix(encoding.unit_size);
    return unit;
  };
  std::string text;
  while (!bytes.empty()) {
    char32_t point = take();
    if ((point & ~kSurrogateMask) == kHighSurrogate) {
      if (bytes.empty()) fail_truncated("it ends inside a character");
      const char32_t low = take();
      if ((low & ~kSurrogateMask) != kLowSurrogate) fail_corrupt("it is not valid UTF-16");
      point = kFirstPaired + ((point & kSurrogateMask) << 10U) + (low & kSurrogateMask);
    }
    if (point > 0x10FFFF) fail_corrupt("it is not valid UTF-32");
    append_utf8(text, point);
  }
  return text;
}

void append_unit(std::string& out, char32_t unit, const Encoding& encoding) {
  for (unsigned i = 0; i < encoding.unit_size; ++i) {
    out += static_cast<char>(unit >> shift_of(encoding, i));
  }
}

}  // namespace

void decode_text(std::string_view bytes, Source& source, std::uint8_t source_index) {
  const Encoding encoding = source.encoding = detect(bytes);
  if (encoding.byte_order_mark)
    bytes.remove_prefix(encoding.unit_size == 1 ? 3 : encoding.unit_size);
  source.text = encoding.unit_size == 1 ? std::string(bytes) : decode_wide(bytes, encoding);
  if (const std::size_t at = source.text.find('\0'); at != std::string::npos) {
    throw ReadFailure(Rule::syntax_error, "a NUL byte stands in the text",
                      "the file is damaged, or is no text file", span_of(at, at + 1, source_index));
  }
  if (const std::size_t at = find_invalid_utf8(source.text); at != std::string::npos) {
    throw ReadFailure(Rule::syntax_error, "the text is not valid UTF-8",
                      "it may be in an encoding such as Windows-1252: save it as UTF-8",
                      span_of(at, at + 1, source_index));
  }
}

std::string encode_text(std::string_view text, const Encoding& encoding) {
  std::string out;
  if (encoding.unit_size == 1) {
    if (encoding.byte_order_mark) append_utf8(out, kMark);
    return out += text;
  }
  if (encoding.byte_order_mark) append_unit(out, kMark, encoding);
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    text.remove_prefix(point.size);
    if (encoding.unit_size == 2 && point.value >= kFirstPaired) {
      append_unit(out, kHighSurrogate + ((point.value - kFirstPaired) >> 10U), encoding);
      append_unit(out, kLowSurrogate + (point.value & kSurrogateMask), encoding);
    } else {
      append_unit(out, point.value, encoding);
    }
  }
  return out;
}

}  // namespace trainargs
