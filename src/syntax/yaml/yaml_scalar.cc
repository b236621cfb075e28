#include "syntax/yaml/yaml_scalar.h"

#include <limits>
#include <optional>

#include "base/text.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

/// "1:30" is 90.
std::optional<Value> sexagesimal(std::string_view digits) {
  constexpr std::size_t kLongest = 18;
  if (digits.size() > kLongest || digits.ends_with(':') || contains(digits, "::"))
    return std::nullopt;
  std::int64_t total = 0;
  for (const std::string_view part : split(digits, ":")) {
    if (!all_digits(part)) return std::nullopt;
    const std::int64_t number = std::stoll(std::string(part));
    if (total > 0 && (part.size() > 2 || number >= 60)) return std::nullopt;
    total = total * 60 + number;
  }
  return Value(total);
}

std::optional<Value> number(std::string_view text) {
  const std::string_view sign =
      text.substr(0, text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  std::string body(text.substr(sign.size()));
  if (body.empty() || !(is_digit(body[0]) || body[0] == '.')) return std::nullopt;
  if (among({".inf", ".Inf", ".INF"}, body)) {
    return Value((sign == "-" ? -1 : 1) * std::numeric_limits<double>::infinity());
  }
  if (among({".nan", ".NaN", ".NAN"}, text)) return Value(std::numeric_limits<double>::quiet_NaN());
  std::erase(body, '_');
  if (contains(body, ".")) {
    const std::size_t exponent = body.find_first_of("eE");
    const bool unsigned_exponent =
        exponent != std::string::npos && body.find_first_of("+-", exponent) != exponent + 1;
    if (unsigned_exponent || (body[0] == '.' && !sign.empty())) return std::nullopt;
    const std::optional<double> real = parse_float(concat(sign, body));
    return real ? std::optional(Value(*real)) : std::nullopt;
  }
  if (body.find_first_of("+-") != std::string::npos) return std::nullopt;
  if (body.starts_with("0x")) return parse_integer(concat(sign, body.substr(2)), 16);
  if (body.starts_with("0b")) return parse_integer(concat(sign, body.substr(2)), 2);
  if (body.starts_with('0')) return parse_integer(concat(sign, body), 8);
  if (contains(body, ":")) return sign.empty() ? sexagesimal(body) : std::nullopt;
  return parse_integer(concat(sign, body));
}

}  // namespace

Value resolve_plain_scalar(std::string_view text) {
  if (among({"", "~", "null", "Null", "NULL"}, text)) return {};
  if (among({"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"}, text)) return true;
  if (among({"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"}, text)) return false;
  std::optional<Value> resolved = number(text);
  return resolved ? std::move(*resolved) : Value(text);
}

std::string yaml_float_text(std::string_view number) {
  const std::size_t exponent = number.find_first_of("eE");
  if (exponent == std::string_view::npos) return std::string(number);
  const std::string_view mantissa = number.substr(0, exponent);
  const std::string_view power = number.substr(exponent + 1);
  return concat(mantissa, contains(mantissa, ".") ? "" : ".0", number.substr(exponent, 1),
                power.starts_with('-') || power.starts_with('+') ? "" : "+", power);
}

}  // namespace trainargs
