// The fix that rewrites a command's old FSDP flags, which takes a migration to work out.
#pragma once

#include "catalog/releases.h"
#include "project/configs/config.h"

namespace trainargs {

/// Gives one finding of each command with such flags the edits that write the target's in their
/// place.
void offer_fsdp_flags(const Input& input, Release target, Diagnostics& findings);

}  // namespace trainargs
