// The keys of an FSDP or accelerator config are held against each other, so their number is
// bounded.
#pragma once

#include "base/diagnostic.h"
#include "base/value.h"

namespace trainargs {

/// Reports each block of `root` that has too many keys, and returns whether there is none.
[[nodiscard]] bool blocks_fit_limit(const Value& root, bool root_is_block, Diagnostics& findings);

}  // namespace trainargs
