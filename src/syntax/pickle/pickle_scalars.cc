#include "syntax/pickle/pickle_scalars.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "syntax/numbers.h"
#include "syntax/pickle/pickle_imports.h"

namespace trainargs::pickle {
namespace {

/// Protocols 0 to 2 write bytes as _codecs.encode(text, "latin1").
std::optional<std::string> short_bytes(const Graph& graph, NodeId id) {
  constexpr std::size_t kLongest = 16;
  const Node& node = graph[id];
  if (node.kind == Kind::bytes && node.text.size() <= kLongest) return std::string(node.text);
  if (node.kind != Kind::call || graph.name(node.head) != "_codecs.encode") return std::nullopt;
  std::string_view text = graph[graph.first(node.arguments)].text;
  if (text.size() > kLongest) return std::nullopt;
  std::string bytes;
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    bytes += static_cast<char>(point.value);
    text.remove_prefix(point.size);
  }
  return bytes;
}

double half_to_double(std::uint64_t bits) {
  const int exponent = static_cast<int>((bits >> 10U) & 0x1FU);
  const auto fraction = static_cast<double>(bits & 0x3FFU);
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 0x1F) {
    size = fraction == 0 ? std::numeric_limits<double>::infinity()
                         : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits & 0x8000U) != 0 ? -size : size;
}

std::optional<Value> numpy_scalar(const Graph& graph, NodeId dtype, NodeId data) {
  const std::string_view code = graph[graph.first(graph[dtype].arguments)].text;
  std::optional<std::string> bytes = short_bytes(graph, data);
  if (!bytes || bytes->empty() || bytes->size() > 8 || code.size() != 2) return std::nullopt;
  const std::uint64_t bits = little_endian(*bytes);
  if (code == "b1") return Value(bits != 0);
  if (code == "f8") return Value(std::bit_cast<double>(bits));
  if (code == "f4") return Value(double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
  if (code == "f2") return Value(half_to_double(bits));
  if (code[0] == 'u') *bytes += '\0';
  if (code[0] == 'i' || code[0] == 'u') return big_integer_value(*bytes);
  return std::nullopt;
}

std::string path_text(const Graph& graph, std::span<const NodeId> parts, char separator) {
  std::string path;
  for (const NodeId part : parts) {
    if (!path.empty() && path.back() != separator && path.back() != ':') path += separator;
    path += checked_text(graph[part]);
    if (path.size() > limits::kExpandedTextBytes) fail_limit("a path", limits::kExpandedTextBytes);
  }
  return path.empty() ? "." : path;
}

}  // namespace

void require_utf8(const Node& node) {
  if (find_invalid_utf8(node.text) != std::string_view::npos) {
    fail_corrupt("its pickle has a string that is not UTF-8");
  }
}

Value big_integer_value(std::string_view bytes) {
  constexpr std::size_t kLongest = 32;  // the conversion is quadratic
  if (bytes.size() > kLongest) return Unknown{Unknown::Kind::object, "builtins.int"};
  std::vector<unsigned> magnitude;
  const bool negative = static_cast<signed char>(bytes.back()) < 0;
  unsigned carry = 1;
  for (const char byte : bytes) {
    unsigned digit = static_cast<unsigned char>(byte);
    if (negative) {
      digit = (~digit & 0xFFU) + carry;
      carry = digit >> 8U;
    }
    magnitude.push_back(digit & 0xFFU);
  }
  std::string digits;
  do {
    unsigned rest = 0;
    for (std::size_t i = magnitude.size(); i-- > 0;) {
      rest = rest * 256 + magnitude[i];
      magnitude[i] = rest / 10;
      rest %= 10;
    }
    digits += static_cast<char>('0' + rest);
    while (!magnitude.empty() && magnitude.back() == 0) magnitude.pop_back();
  } while (!magnitude.empty());
  if (negative) digits += '-';
  std::ranges::reverse(digits);
  return parse_integer(digits).value_or(Value());
}

std::optional<Value> scalar_object(const Graph& graph, std::string_view name,
                                   std::span<const NodeId> arguments) {
  const std::string_view leaf = last_part(name, '.');
  if (name.starts_with("pathlib.") && leaf.ends_with("Path")) {
    const char separator = contains(leaf, "Windows") ? '\\' : '/';
    return Value(path_text(graph, arguments, separator)).as(Form::foreign);
  }
  if (arguments.empty() || arguments.size() > 2) return std::nullopt;
  const Node& first = graph[arguments.front()];
  const Node& last = graph[arguments.back()];
  if (name == "torch.device" && first.kind == Kind::string) {
    const std::string index = arguments.size() == 2 ? concat(":", std::to_string(last.bits)) : "";
    return Value(concat(checked_text(first), index)).as(Form::foreign);
  }
  if (arguments.size() == 2 && name.starts_with("numpy.") && leaf == "scalar") {
    std::optional<Value> number = numpy_scalar(graph, arguments[0], arguments[1]);
    return number ? std::optional(std::move(*number).as(Form::foreign)) : std::nullopt;
  }
  if (arguments.size() == 2 && name == "builtins.getattr" && last.kind == Kind::string) {
    constexpr std::size_t kLongestMember = 200;
    if (last.text.size() > kLongestMember) return std::nullopt;
    const std::string_view member = checked_text(last);
    const bool is_member = first.kind == Kind::global && upper(member) == member &&
                           is_expected_import(graph.name(arguments[0]));
    return is_member ? std::optional(Value(member).as(Form::enum_name)) : std::nullopt;
  }
  // An enum member is written as its class, called with its value.
  if (arguments.size() == 1 && !leaf.empty() && is_upper(leaf[0]) && is_expected_import(name)) {
    if (first.kind == Kind::string) return Value(checked_text(first));
    if (first.kind == Kind::integer) return Value(first.bits);
  }
  return std::nullopt;
}

}  // namespace trainargs::pickle
