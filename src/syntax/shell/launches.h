// The launches of a script, with what its other lines say of them.
#pragma once

#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "syntax/shell/launch.h"

namespace trainargs {

/// Reports a launch that a faulty line break cuts short. Where a blank after the backslash does it,
/// the launch is returned as it was meant.
[[nodiscard]] std::vector<CommandLine> launches_in(std::vector<Command> commands,
                                                   const Source& source, Diagnostics& findings);

}  // namespace trainargs
