// Values that `sed`, `envsubst` or a person is to replace before the run.
#pragma once

#include "base/source.h"
#include "rules/findings.h"

namespace trainargs {

/// Whether the finding is about a value, and that looks like one of these.
[[nodiscard]] bool is_at_placeholder(const Finding& finding, const Sources& sources);

}  // namespace trainargs
