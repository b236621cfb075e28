// Starts another program, without a shell.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace trainargs::os {

enum class Errors : bool { hidden, shown };

/// Its standard output; nothing if it cannot be started or fails.
[[nodiscard]] std::optional<std::string> output_of(const std::vector<std::string>& words,
                                                   Errors errors = Errors::hidden);

}  // namespace trainargs::os
