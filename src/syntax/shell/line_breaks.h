// Commands that a faulty line break cuts into pieces.
#pragma once

#include <span>
#include <string_view>

#include "base/diagnostic.h"
#include "syntax/shell/shell.h"

namespace trainargs {

/// Moves into the first of `commands` the pieces that were meant to continue it, and leaves those
/// empty. Returns the faults, with that of any flags after it that stay loose.
[[nodiscard]] Diagnostics join_pieces(std::span<Command> commands, std::string_view text);

}  // namespace trainargs
