#pragma once

#include <string>
#include <vector>

#include "project/configs/config.h"

namespace trainargs {

/// All that a file says outside its configs, which a fix must leave as it is: in a script the other
/// commands, the launchers' own words and the redirections. The file must be readable.
[[nodiscard]] std::vector<std::string> surroundings(const Input& input);

}  // namespace trainargs
