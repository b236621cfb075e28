// What a Python expression is made of. It may stand in any file: a doc, a script's `python -c`.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "secrets/quoted_text.h"

namespace trainargs {

/// For `a or os.getenv("B", "c")`:
struct ExpressionParts {
  std::vector<TextRange> results;           // c: strings that may be its value, or part of it
  std::vector<TextRange> arguments;         // B: the other strings, but for those of conditions
  std::vector<std::string_view> variables;  // a: names that may be its value
};

/// Reads as far as the text at `at` is an expression. Outside code, a blank between two strings
/// parts two words of a command instead of joining them.
[[nodiscard]] ExpressionParts parts_of_expression(std::string_view text, std::size_t at,
                                                  bool is_code);

}  // namespace trainargs
