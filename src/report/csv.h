// CSV in which no text becomes a formula, a number or a date in a spreadsheet.
#pragma once

#include <string>

#include "base/value.h"

namespace trainargs {

/// Null is an empty cell, a list or a mapping is its JSON, and control characters are escaped.
[[nodiscard]] std::string csv_line(const List& cells);

}  // namespace trainargs
