// The launches of a script, with what its other lines say of them.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "syntax/shell/launch.h"

namespace trainargs {

/// Reports a launch that a faulty line break cuts short. Where a comment or a blank after the
/// backslash does it, the launch is returned as it was meant.
[[nodiscard]] std::vector<CommandLine> launches_in(std::vector<Command> commands,
                                                   const Source& source, Diagnostics& findings);

/// A notebook's `!command` or `%magic`, or the body of a `%%bash` cell.
struct Magic {
  Span span;
  bool is_conditional = false;
};

/// Only `%cd`, `%pushd` and `%popd` outlast their line: any other magic has a shell of its own.
[[nodiscard]] std::vector<CommandLine> launches_in_notebook(std::string_view code,
                                                            std::span<const Magic> magics);

}  // namespace trainargs
