// What `pip install`, `conda install` and their kin ask for.
#pragma once

#include <string_view>

#include "syntax/requirements/dependencies.h"
#include "syntax/shell/shell.h"

namespace trainargs {

/// Adds nothing for any other command.
void read_install(const Command& command, Dependencies& found);

/// Of all the commands of a script. Throws ReadFailure.
[[nodiscard]] Dependencies installs_in(std::string_view script);

}  // namespace trainargs
