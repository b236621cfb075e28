#pragma once

#include <vector>

#include "base/diagnostic.h"
#include "base/value.h"

namespace trainargs {

/// `fsdp_x` beside `x`. The entries are those of the input.
struct Twins {
  const Entry* prefixed;
  const Entry* bare;
  bool agree;
};

/// The keys that are one once a leading "fsdp_" is taken off.
[[nodiscard]] std::vector<Twins> find_twins(const Mapping& config);

/// Adds the error for twins that disagree.
void report_clash(const Twins& twins, std::string_view parent, Diagnostics& findings);

}  // namespace trainargs
