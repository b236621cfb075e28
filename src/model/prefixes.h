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

/// For twins that disagree.
[[nodiscard]] std::string describe_clash(const Twins& twins);
inline constexpr std::string_view kClashHelp =
    "they are one setting: delete the one that you do not mean";

/// Adds the error with which they stop a migration.
void report_clash(const Twins& twins, std::string_view parent, Diagnostics& findings);

}  // namespace trainargs
