#pragma once

#include <string>

#include "fix/workspace.h"

namespace trainargs {

/// A unified diff, which `patch -p1` and `git apply` take. Secrets are starred, and a line that has
/// one is never used as context.
[[nodiscard]] std::string patch_of(const Revision& revision);

}  // namespace trainargs
