// The arguments that a launch command gets from a file, and not from its flags.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "project/configs/config.h"
#include "project/index/index.h"

namespace trainargs {

[[nodiscard]] bool names_a_recipe(const Word& word);
/// The YAML or JSON file that the command gives its script as a config; null if there is none.
[[nodiscard]] const Word* recipe_of(const CommandLine& command);

/// The name of a YAML or JSON recipe, which is taken out of the command; or else the Python script,
/// whose flags are then its own and are cleared. Nothing if neither may hold the arguments.
[[nodiscard]] std::optional<std::string> take_recipe(CommandLine& command);

/// Adds the file to `sources`, whose first names it. Of Python, it takes the only call of a class
/// of arguments. Nothing if the file is not found, is faulty, or holds no such arguments.
[[nodiscard]] std::optional<Config> read_recipe(Index& index, std::string_view name,
                                                Sources& sources);

}  // namespace trainargs
