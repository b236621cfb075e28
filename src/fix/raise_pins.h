// Makes the files that say what to install ask for the target.
#pragma once

#include <string>
#include <vector>

#include "catalog/stack.h"
#include "fix/change_set.h"
#include "project/pins/claims.h"

namespace trainargs {

struct RaisedPins {
  FileEdits edits;
  Diagnostics left{};  // what a person must change
};

/// `target` has one version of each library that moves. Any other package moves only if those
/// refuse it.
[[nodiscard]] RaisedPins raise_pins(const PinFile& file, const Stack& target);

/// What a script, a notebook or a page installs itself.
[[nodiscard]] PinFile installs_of(const Source& source);

}  // namespace trainargs
