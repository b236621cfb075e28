// The values of literals, and of arithmetic on them. Nothing stands for "not known".
#pragma once

#include <optional>
#include <string_view>

#include "base/value.h"
#include "syntax/python/tokens.h"

namespace trainargs::python {

[[nodiscard]] std::optional<Value> number_value(std::string_view literal);

/// `literal` has its prefix and quotes. Bytes have no value here.
[[nodiscard]] std::optional<Value> string_value(std::string_view literal);

[[nodiscard]] std::optional<Value> unary_value(Tag operation, const Value& operand);
[[nodiscard]] std::optional<Value> binary_value(Tag operation, const Value& left,
                                                const Value& right);

/// `int(value)` or `float(value)`.
[[nodiscard]] std::optional<Value> converted_value(std::string_view type, const Value& value);

}  // namespace trainargs::python
