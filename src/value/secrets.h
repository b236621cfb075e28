// Secrets leave the tree as soon as it is read, so that no later stage can leak one.
#pragma once

#include <string>
#include <string_view>

#include "value/diagnostic.h"
#include "value/value.h"

namespace trainargs {

[[nodiscard]] bool is_secret_key(std::string_view key);

/// Puts a gap in place of each secret and placeholder, with a warning for each real secret.
void withhold_secrets(Value& root, Diagnostics& findings);

/// Source text with stars over whatever looks like a secret. Offsets stay as they were.
[[nodiscard]] std::string masked(std::string_view text);

}  // namespace trainargs
