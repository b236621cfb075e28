#include "syntax/python/json_cursor.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "base/failure.h"
#include "base/text.h"
#include "base/utf8.h"

namespace trainargs::python {

[[gnu::noinline]] void JsonCursor::fail(std::string_view what) const {
  if (at_ >= json_.size()) fail_truncated("it ends inside the notebook's JSON");

  const bool is_conflict = json_.substr(at_).starts_with("<<<<<<<");
  throw ReadFailure(Rule::syntax_error,
                    concat("the notebook's JSON is not valid in line ", std::to_string(line_), ": ",
                           is_conflict ? "a merge conflict stands there" : what));
}

namespace {

/// Most of a notebook's lines are deeply indented.
std::size_t after_blanks(std::string_view json, std::size_t at) {
  constexpr std::uint64_t kBlanks = 0x2020202020202020;
  for (std::uint64_t word = 0; at + sizeof word <= json.size(); at += sizeof word) {
    std::memcpy(&word, json.data() + at, sizeof word);
    if (word == kBlanks) continue;
    if constexpr (std::endian::native != std::endian::little) break;
    return at + static_cast<std::size_t>(std::countr_zero(word ^ kBlanks)) / 8;
  }
  return at;
}

}  // namespace

char JsonCursor::peek() {
  for (std::size_t at = at_; at < json_.size();) {
    const char c = json_[at];
    if (c == '\n') {
      ++line_;
      at = after_blanks(json_, at + 1);
    } else if (c == ' ' || c == '\r' || c == '\t') {
      ++at;
    } else {
      at_ = at;
      return c;
    }
  }
  at_ = std::max(at_, json_.size());
  return '\0';
}

void JsonCursor::expect(char c) {
  if (peek() != c) fail(concat("`", std::string(1, c), "` should stand there"));
  ++at_;
}

std::string_view JsonCursor::raw_string() {
  expect('"');
  const std::size_t begin = at_;
  for (;;) {
    at_ = std::min(json_.find('"', at_), json_.size());
    if (at_ == json_.size()) fail("a string is never closed");
    std::size_t backslashes = 0;
    while (json_[at_ - backslashes - 1] == '\\') ++backslashes;
    ++at_;
    if (backslashes % 2 == 0) return json_.substr(begin, at_ - 1 - begin);
  }
}

/// `rest` starts with the backslash.
char32_t JsonCursor::take_escape(std::string_view& rest) const {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (const std::size_t at = kLetters.find(rest[1]); at != std::string_view::npos) {
    rest.remove_prefix(2);
    return static_cast<char32_t>(kMeanings[at]);
  }
  const auto take_unit = [&] {
    constexpr std::size_t kSize = 6;
    std::uint32_t unit = 0;
    if (rest.size() < kSize || rest[1] != 'u' ||
        std::from_chars(rest.data() + 2, rest.data() + kSize, unit, 16).ptr !=
            rest.data() + kSize) {
      fail("a string has a broken escape");
    }
    rest.remove_prefix(kSize);
    return unit;
  };
  constexpr char32_t kReplacement = 0xFFFD;
  const std::uint32_t unit = take_unit();
  if (unit < 0xD800 || unit > 0xDFFF) return unit;
  if (unit >= 0xDC00 || !rest.starts_with("\\u")) return kReplacement;
  return 0x10000 + ((unit & 0x3FFU) << 10U) + (take_unit() & 0x3FFU);
}

void JsonCursor::append_string(std::string& out, std::vector<std::size_t>* places) {
  for (std::string_view rest = raw_string(); !rest.empty();) {
    const auto place = static_cast<std::size_t>(rest.data() - json_.data());
    const std::size_t before = out.size();
    const std::string_view plain = rest.substr(0, rest.find('\\'));
    out += plain;
    rest.remove_prefix(plain.size());
    if (plain.empty()) append_utf8(out, take_escape(rest));
    for (std::size_t i = 0; places && before + i < out.size(); ++i) {
      places->push_back(plain.empty() ? place : place + i);
    }
  }
}

[[gnu::flatten]] void JsonCursor::skip_value() {
  std::size_t depth = 0;
  do {
    const char c = peek();
    if (c == '"') {
      raw_string();
    } else if (c == '{' || c == '[') {
      ++depth;
      ++at_;
    } else if (depth > 0 && (c == '}' || c == ']' || c == ',' || c == ':')) {
      if (c == '}' || c == ']') --depth;
      ++at_;
    } else {
      const std::size_t begin = at_;
      const auto in_scalar = [](char x) {
        return is_word_character(x) || x == '.' || x == '-' || x == '+';
      };
      while (at_ < json_.size() && in_scalar(json_[at_])) ++at_;
      if (at_ == begin) fail("a value should stand there");
    }
  } while (depth > 0);
}

}  // namespace trainargs::python
