// The one place that makes a severity. It stands on base/ alone, so the readers use it too.
#pragma once

#include "base/diagnostic.h"

namespace trainargs {

/// An error needs a crash or a lost setting on every possible version, and no guess.
[[nodiscard]] Severity grade(const Claim& claim);

/// Adds a finding that belongs to no config, such as a reader's or one about a pin.
Diagnostic& add_graded(Diagnostics& findings, const Claim& claim, Rule rule, std::string_view key,
                       const Span& span, std::string message);

}  // namespace trainargs
