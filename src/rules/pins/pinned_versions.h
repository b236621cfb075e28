// Which versions judge a file, and by whose word.
#pragma once

#include <string>
#include <vector>

#include "project/configs/config.h"
#include "project/pins/pins.h"
#include "project/pins/stack_choice.h"
#include "rules/check.h"

namespace trainargs {

/// The pins and the target of one input.
struct PinnedVersions {
  Pins pins;
  StackChoice target;

  [[nodiscard]] Stack stack() const { return stack_to_check(target.named, pins); }
  /// The pin that the library is judged by; null if there is none, or the target names it.
  [[nodiscard]] const Pin* deciding(Library library) const;
};

/// A fork, or a release after the catalog, may take names and choices that we do not know.
[[nodiscard]] Evidence library_evidence(const PinnedVersions& versions, const Config& config);

/// A hook prints no line on what it judged by, so an error that a pin causes names the pin.
void cite_pins(const PinnedVersions& versions, const Input& input, CheckOptions options,
               Diagnostics& findings);

}  // namespace trainargs
