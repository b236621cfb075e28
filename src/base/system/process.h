// Starts another program, without a shell.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace trainargs::os {

/// Its standard output; nothing if it cannot be started or fails. Its errors are not shown.
[[nodiscard]] std::optional<std::string> output_of(const std::vector<std::string>& words);

/// It shares our streams. Returns its exit code; nothing if it cannot be started.
[[nodiscard]] std::optional<int> run_program(const std::vector<std::string>& words);

}  // namespace trainargs::os
