#pragma once

#include <span>
#include <string>

#include "compare/compare.h"
#include "report/style.h"

namespace trainargs {

/// For two runs a row for each setting; for more, a row for each run.
[[nodiscard]] std::string comparison_report(std::span<const std::string> labels,
                                            std::span<const Difference> rows, Release release,
                                            const Style& style);

}  // namespace trainargs
