// Spells values as JSON, the way Python's json module would.
#pragma once

#include <string>
#include <string_view>

#include "base/value.h"

namespace trainargs {

/// Python's repr of a float: the shortest digits that read back, always with a point or exponent.
[[nodiscard]] std::string float_text(double number);

void append_json_string(std::string& out, std::string_view text);

/// Appends `value` on one line. With `strict`, NaN and the infinities become strings, as parsers
/// other than Python's need.
void append_json(std::string& out, const Value& value, bool strict = false);

[[nodiscard]] std::string json_line(const Value& value);

/// A whole file: two-space indent and a final newline.
[[nodiscard]] std::string json_document(const Value& value, bool strict = false);

/// json_line, cut to a length that fits in a message.
[[nodiscard]] std::string brief(const Value& value);

}  // namespace trainargs
