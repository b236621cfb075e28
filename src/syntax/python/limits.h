// Past any of these a Python file or a notebook is refused. docs/inputs.md states them.
#pragma once

#include "base/limits.h"

namespace trainargs::limits {

inline constexpr std::size_t kPythonBytes = 4 * kMiB;  // of a file, or of a notebook's code
inline constexpr std::size_t kNotebookBytes = 256 * kMiB;
inline constexpr std::size_t kNotebookNesting = 1000;
inline constexpr std::size_t kPythonNesting = 200;  // brackets and blocks; Python's own limit
inline constexpr std::size_t kPythonFaults = 100;   // statements that do not parse
inline constexpr std::size_t kPythonChain = 1000;   // `a + b + ...` or `a.b().c()...`

}  // namespace trainargs::limits
