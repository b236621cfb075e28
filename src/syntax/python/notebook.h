// A Jupyter notebook as the text of its code cells, with the way back into its JSON.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/cell.h"
#include "syntax/splice.h"

namespace trainargs::python {

struct Notebook {
  std::string code;  // a line break follows each cell; empty if the kernel is not Python's
  std::vector<Cell> cells;
};

[[nodiscard]] bool is_notebook(std::string_view path);

/// Passes over outputs without decoding them. Throws ReadFailure, without a span.
[[nodiscard]] Notebook read_notebook(std::string_view json);

/// The notebook with nothing but the sources of its code cells, spelled as they are. Edits are
/// tried on this, so that they cost the same however large the outputs are.
[[nodiscard]] std::string outline_of(std::string_view json, std::span<const Cell> cells);

/// The splices of the JSON that make those of the code, and change nothing else.
[[nodiscard]] Splices notebook_splices(std::string_view json, const Splices& of_code);

}  // namespace trainargs::python
