#include "syntax/python/literals.h"

#include <charconv>
#include <cmath>

#include "base/text.h"
#include "base/utf8.h"
#include "syntax/numbers.h"

namespace trainargs::python {
namespace {

/// Takes the escape that follows a backslash off `rest`. False if its character is not known.
bool take_escape(std::string_view& rest, std::string& out) {
  constexpr std::string_view kLetters = "abfnrtv\\'\"";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\'\"";
  const char c = rest[0];
  if (c == '\n' || c == '\r') {
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
  } else if (const std::size_t at = kLetters.find(c); at != std::string_view::npos) {
    out += kMeanings[at];
    rest.remove_prefix(1);
  } else if (const bool octal = c >= '0' && c <= '7'; octal || c == 'x' || c == 'u' || c == 'U') {
    if (!octal) rest.remove_prefix(1);
    const std::string_view digits = rest.substr(0, octal ? 3 : c == 'x' ? 2 : c == 'u' ? 4 : 8);
    std::uint32_t point = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), point, octal ? 8 : 16);
    if (error != std::errc() || point > 0x10FFFF) return false;
    append_utf8(out, point);
    rest.remove_prefix(static_cast<std::size_t>(end - digits.data()));
  } else {
    out += '\\';
  }
  return c != 'N';
}

std::optional<Value> whole(double number) {
  if (!(std::abs(number) < kLargestExact)) return std::nullopt;
  return Value(static_cast<std::int64_t>(number));
}

std::optional<double> calculate(Tag operation, double left, double right, bool on_integers) {
  if (operation == tag("+")) return left + right;
  if (operation == tag("-")) return left - right;
  if (operation == tag("*")) return left * right;
  if (operation == tag("**")) return std::pow(left, right);
  if (right == 0) return std::nullopt;
  if (operation == tag("/")) return left / right;
  if (!on_integers) return std::nullopt;
  if (operation == tag("//")) return std::floor(left / right);
  if (operation == tag("%")) return left - right * std::floor(left / right);
  return std::nullopt;
}

}  // namespace

std::optional<Value> number_value(std::string_view literal) {
  const std::string prefix = lower(literal.substr(0, 2));
  const int base = prefix == "0x" ? 16 : prefix == "0o" ? 8 : prefix == "0b" ? 2 : 10;
  return base == 10 ? parse_number(literal) : parse_integer(literal.substr(2), base);
}

std::optional<Value> string_value(std::string_view literal) {
  const bool is_bare = literal[0] == '"' || literal[0] == '\'';
  const std::string prefix = is_bare ? "" : lower(literal.substr(0, literal.find_first_of("\"'")));
  if (contains(prefix, "b")) return std::nullopt;
  literal.remove_prefix(prefix.size());
  const std::size_t quote = literal.size() >= 6 && literal[1] == literal[0] ? 3 : 1;
  std::string_view rest = literal.substr(quote, literal.size() - 2 * quote);
  if (!contains(rest, "\\") && !contains(rest, "\r")) return Value(rest);
  const bool is_raw = prefix == "r";
  std::string text;
  while (!rest.empty()) {
    std::size_t at = 0;
    while (at < rest.size() && rest[at] != '\r' && (is_raw || rest[at] != '\\')) ++at;
    text += rest.substr(0, at);
    if (at == rest.size()) break;
    const bool is_escape = rest[at] == '\\';
    rest.remove_prefix(at + 1);
    if (is_escape && (rest.empty() || !take_escape(rest, text))) return std::nullopt;
    if (!is_escape && !rest.starts_with('\n')) text += '\n';
  }
  return Value(std::move(text));
}

std::optional<Value> unary_value(Tag operation, const Value& operand) {
  if (operation == tag("not")) return Value(!operand.truthy());
  if (operation == tag("~")) return std::nullopt;
  return binary_value(tag("*"), operation == tag("-") ? -1 : 1, operand);
}

std::optional<Value> binary_value(Tag operation, const Value& left, const Value& right) {
  constexpr std::size_t kLongestText = 4096;
  if (left.string() && right.string() && operation == tag("+")) {
    if (left.text().size() + right.text().size() > kLongestText) return std::nullopt;
    return Value(concat(left.text(), right.text()));
  }
  const auto exact = [](const Value& value) {
    const std::optional<double> number = value.number();
    return value.real() || (number && whole(*number)) ? number : std::nullopt;
  };
  const std::optional<double> a = exact(left);
  const std::optional<double> b = exact(right);
  if (!a || !b) return std::nullopt;
  const bool on_integers = left.integer() && right.integer();
  const std::optional<double> result = calculate(operation, *a, *b, on_integers);
  if (!result || !std::isfinite(*result)) return std::nullopt;
  const bool gives_float = operation == tag("/") || (operation == tag("**") && *b < 0);
  return on_integers && !gives_float ? whole(*result) : Value(*result);
}

std::optional<Value> converted_value(std::string_view type, const Value& value) {
  const std::optional<double> number = value.number();
  if (!number) return std::nullopt;
  return type == "int" ? whole(*number) : Value(*number);
}

}  // namespace trainargs::python
