#pragma once

#include <string>

#include "engine/show.h"
#include "report/style.h"

namespace trainargs {

/// As text, one setting on each line and no path, so that git can use it as a textconv.
[[nodiscard]] std::string shown_run_text(const ShownRun& run, Format format);

}  // namespace trainargs
