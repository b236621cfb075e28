// Where a notebook's JSON has its code. Outputs, which are most of it, are not decoded.
#pragma once

#include <string_view>
#include <vector>

#include "base/cell.h"

namespace trainargs::python {

struct CodeCell {
  Cell cell;                                // its place in the code is not filled in
  std::vector<std::string_view> strings{};  // of its source, as they stand between their quotes
};

/// None if the kernel is not Python's. Throws ReadFailure, without a span.
[[nodiscard]] std::vector<CodeCell> code_cells_of(std::string_view json);

}  // namespace trainargs::python
