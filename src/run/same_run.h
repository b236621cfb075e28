#pragma once

#include <span>
#include <string>

#include "catalog/releases.h"
#include "run/config.h"

namespace trainargs {

/// Whether the release's constructor and FSDP end alike for two configs of one dialect. Keys that
/// are no Trainer fields are not compared.
[[nodiscard]] bool is_same_run(const Config& left, const Config& right, Release release,
                               std::span<const std::string> extra_fields);

}  // namespace trainargs
