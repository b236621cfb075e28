// What `migrate --replace` adds to a report.
#pragma once

#include <array>
#include <string>

#include "engine/replace.h"

namespace trainargs {

using FateCounts = std::array<std::size_t, kPickleFateCount>;

[[nodiscard]] std::string_view name_of(PickleFate fate);

/// "3 pickles: 2 deleted, 1 kept".
[[nodiscard]] std::string summary_text(const FateCounts& counts);
[[nodiscard]] Value summary_value(const FateCounts& counts);

}  // namespace trainargs
