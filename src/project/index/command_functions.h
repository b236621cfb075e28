// Functions that a library such as typer or Fire turns into a program.
#pragma once

#include <string_view>

#include "base/text.h"

namespace trainargs::python {

/// False only for text that has no such function.
[[nodiscard]] bool may_have_command_function(std::string_view text);

/// Their parameters, which are the program's flags and the keys of its recipes. Empty if the text
/// does not parse.
[[nodiscard]] NameSet command_parameters(std::string_view text);

}  // namespace trainargs::python
