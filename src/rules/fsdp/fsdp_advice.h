#pragma once

#include <string>

#include "catalog/fsdp_keys.h"

namespace trainargs {

/// How to get an FSDP setting from this release's Trainer, for one who has not got it.
[[nodiscard]] std::string what_would_work(FsdpKey key, const Value& value, Release release);

}  // namespace trainargs
