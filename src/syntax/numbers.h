// Numbers as Python reads them.
#pragma once

#include <optional>
#include <string_view>

#include "base/value.h"

namespace trainargs {

/// int(text): an optional sign, then digits that single underscores may separate.
[[nodiscard]] std::optional<Value> parse_integer(std::string_view text, int base = 10);

/// float(text), correctly rounded.
[[nodiscard]] std::optional<double> parse_float(std::string_view text);

/// An integer if the text is one, else a float.
[[nodiscard]] std::optional<Value> parse_number(std::string_view text);

}  // namespace trainargs
