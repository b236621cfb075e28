#include "base/json_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/text.h"
#include "base/utf8.h"

namespace trainargs {

std::string float_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  const double size = std::abs(number);
  const bool exponent = size != 0 && (size < 1e-4 || size >= 1e16);
  std::array<char, 40> buffer{};
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number,
                            exponent ? std::chars_format::scientific : std::chars_format::fixed)
                  .ptr;
  std::string text(buffer.data(), end);
  if (!exponent && !contains(text, ".")) text += ".0";
  return text;
}

namespace {

/// How many of its first bytes JSON takes as they are.
std::size_t plain_start(std::string_view text) {
  static constexpr std::array<bool, 256> kIsPlain = [] {
    std::array<bool, 256> table{};
    for (std::size_t c = ' '; c <= '~'; ++c) table.at(c) = c != '"' && c != '\\';
    return table;
  }();
  constexpr std::uint64_t kEach = 0x0101010101010101;
  std::size_t plain = 0;
  for (std::uint64_t word = 0; plain + sizeof word <= text.size(); plain += sizeof word) {
    std::memcpy(&word, text.data() + plain, sizeof word);
    // A byte's high bit comes out set if it is a control character, not ASCII, or needs an escape.
    const std::uint64_t odd = (word - kEach * ' ') | (word + kEach) | word |
                              ((word ^ (kEach * '"')) - kEach) | ((word ^ (kEach * '\\')) - kEach);
    if ((odd & (kEach << 7U)) != 0) break;
  }
  while (plain < text.size() && kIsPlain[static_cast<unsigned char>(text[plain])]) ++plain;
  return plain;
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  constexpr std::string_view kSpecial = "\"\\\n\r\t\b\f";
  constexpr std::string_view kEscapes = "\"\\nrtbf";
  out += '"';
  while (!text.empty()) {
    const std::size_t plain = plain_start(text);
    out.append(text.data(), plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const CodePoint point = first_code_point(text);
    if (const std::size_t special = kSpecial.find(text[0]); special != std::string_view::npos) {
      (out += '\\') += kEscapes[special];
    } else if (is_unprintable(point.value)) {
      out += unicode_escape(point.value);
    } else {
      out += text.substr(0, point.size);
    }
    text.remove_prefix(point.size);
  }
  out += '"';
}

namespace {

class Writer {
 public:
  Writer(std::string& out, bool indented, bool strict)
      : out_(out), indented_(indented), strict_(strict) {}

  void write(const Value& value) {
    if (value.string()) {
      append_json_string(out_, *value.string());
    } else if (value.list()) {
      members('[', *value.list(), ']');
    } else if (value.mapping()) {
      members('{', *value.mapping(), '}');
    } else if (value.unknown()) {
      const bool expansion = value.unknown()->kind == Unknown::Kind::expansion;
      append_json_string(
          out_, expansion ? value.unknown()->label : concat("<", value.unknown()->label, ">"));
    } else if (value.real() && strict_ && !std::isfinite(*value.real())) {
      append_json_string(out_, float_text(*value.real()));
    } else if (value.real()) {
      out_ += float_text(*value.real());
    } else if (value.integer()) {
      out_ += std::to_string(*value.integer());
    } else if (value.big_integer()) {
      out_ += value.big_integer()->digits;
    } else if (value.boolean()) {
      out_ += *value.boolean() ? std::string_view("true") : std::string_view("false");
    } else {
      out_ += "null";
    }
  }

 private:
  void write(const Entry& entry) {
    if (entry.key.field()) {  // it needs no escapes
      ((out_ += '"') += entry.key) += std::string_view("\": ");
    } else {
      append_json_string(out_, entry.key);
      out_ += ": ";
    }
    write(entry.value);
  }

  template <typename Members>
  void members(char open, const Members& all, char close) {
    out_ += open;
    ++depth_;
    for (const auto& member : all) {
      if (&member == all.data()) {
        new_line();
      } else if (indented_ && depth_ == 1) {
        out_ += std::string_view(",\n  ");  // most lines, in one step
      } else {
        out_ += indented_ ? "," : ", ";
        new_line();
      }
      write(member);
    }
    --depth_;
    if (!all.empty()) new_line();
    out_ += close;
  }

  void new_line() {
    if (indented_) (out_ += '\n').append(2 * depth_, ' ');
  }

  std::string& out_;
  bool indented_;
  bool strict_;
  std::size_t depth_ = 0;
};

}  // namespace

void append_json(std::string& out, const Value& value, bool strict) {
  Writer(out, false, strict).write(value);
}

std::string json_line(const Value& value) {
  std::string out;
  append_json(out, value);
  return out;
}

std::string json_document(const Value& value, bool strict) {
  constexpr std::size_t kUsualSize = 2000;
  std::string out;
  out.reserve(kUsualSize);
  Writer(out, true, strict).write(value);
  return out += '\n';
}

std::string brief(const Value& value) {
  constexpr std::size_t kLongest = 100;
  return shortened(json_line(value), kLongest);
}

}  // namespace trainargs
