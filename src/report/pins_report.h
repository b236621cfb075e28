// What `pins` prints.
#pragma once

#include <string>

#include "engine/pins.h"
#include "report/style.h"

namespace trainargs {

/// A requirements file, with the causes as its comments under `-v`; or JSON.
[[nodiscard]] std::string pins_report(const CodeVersions& found, const Style& style);

/// What no version that is left would run.
[[nodiscard]] std::string unmet_limits(const CodeVersions& found);

}  // namespace trainargs
