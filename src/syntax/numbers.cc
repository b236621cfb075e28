#include "syntax/numbers.h"

#include <charconv>
#include <cstdlib>
#include <string>

#include "base/text.h"

namespace trainargs {
namespace {

/// The text as from_chars wants it: without a plus sign, or underscores between digits.
std::string bare(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.find('_') == std::string_view::npos) return std::string(text);
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool between =
        i > 0 && i + 1 < text.size() && is_digit(text[i - 1]) && is_digit(text[i + 1]);
    if (text[i] != '_' || !between) out += text[i];
  }
  return out;
}

}  // namespace

std::optional<Value> parse_integer(std::string_view text, int base) {
  std::string digits = bare(text);
  std::int64_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
  if (stop != end || error == std::errc::invalid_argument) return std::nullopt;
  if (error == std::errc()) return Value(number);
  if (base != 10) return std::nullopt;
  const std::size_t first = digits.starts_with('-') ? 1 : 0;
  digits.erase(first, digits.find_first_not_of('0', first) - first);
  return Value(BigInteger{digits});
}

std::optional<double> parse_float(std::string_view text) {
  const std::string digits = bare(text);
  double number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number);
  if (stop != end || error == std::errc::invalid_argument || digits.ends_with(')')) {
    return std::nullopt;
  }
  // Out of range, Python gives an infinity or zero, as strtod does.
  return error == std::errc() ? number : std::strtod(digits.c_str(), nullptr);
}

std::optional<Value> parse_number(std::string_view text) {
  if (std::optional<Value> integer = parse_integer(text)) return integer;
  if (const std::optional<double> real = parse_float(text)) return Value(*real);
  return std::nullopt;
}

}  // namespace trainargs
