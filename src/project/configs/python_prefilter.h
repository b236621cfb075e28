// Tells from its text that Python cannot be ours, which spares parsing most of a repository.
#pragma once

#include <string_view>

namespace trainargs {

/// False only for code that makes no arguments and no trainer.
[[nodiscard]] bool code_may_be_ours(std::string_view text);

/// False only for code that uses nothing which the newest libraries have lost.
[[nodiscard]] bool may_use_removed_name(std::string_view text);

[[nodiscard]] bool names_a_library(std::string_view text);

/// For code that does not parse.
[[nodiscard]] bool calls_our_classes(std::string_view text);

}  // namespace trainargs
