// Applies fixes to the source text, so that all else in it stays as it was.
#pragma once

#include <string>

#include "value/diagnostic.h"
#include "value/source.h"

namespace trainargs {

struct Fixed {
  std::string text;
  std::size_t count = 0;  // of findings
};

/// Applies the fixes that belong to `source`, the input's own file. Of two that touch the same
/// text the first is applied; check again for the rest.
[[nodiscard]] Fixed apply_fixes(const Source& source, const Diagnostics& findings, bool unsafe_too);

}  // namespace trainargs
