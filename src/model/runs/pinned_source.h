// A written config names no versions, but its project does.
#pragma once

#include <string>

#include "project/pins/pins.h"
#include "project/walk.h"

namespace trainargs {

struct PinnedSource {
  Stack stack;
  std::string evidence{};  // "requirements.txt:3", if a pin gave the release of Transformers
};

/// `from`, and for each library that it leaves out the pinned version: the one that `to` names if
/// the pin allows it, and else the newest. A snapshot and a file with an origin tell their own.
[[nodiscard]] PinnedSource pinned_source(PinFinder& finder, const Input& input,
                                         const Config& config, const Stack& from, const Stack& to);

}  // namespace trainargs
