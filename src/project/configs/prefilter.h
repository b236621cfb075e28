// Tells from raw bytes that a file cannot be ours, which spares parsing most of a repository.
#pragma once

#include <string_view>

#include "base/source.h"

namespace trainargs {

/// False only for text that cannot be ours.
[[nodiscard]] bool may_be_ours(std::string_view text, Syntax syntax);

/// Whether the text has a flag that only the Trainer takes.
[[nodiscard]] bool has_trainer_flags(std::string_view text);

}  // namespace trainargs
