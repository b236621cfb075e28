#pragma once

#include <utility>
#include <vector>

#include "value/diagnostic.h"
#include "value/value.h"

namespace trainargs {

/// `fsdp_x` beside `x`. The entries are those of the input.
struct Twins {
  const Entry* prefixed;
  const Entry* bare;
  bool agree;
};

struct Stripped {
  Mapping config;  // of twins, the first stays
  std::vector<Twins> twins;
};

/// Returns `config` with one leading "fsdp_" taken off each top-level key.
[[nodiscard]] Stripped strip_prefixes(const Mapping& config);

/// Adds the error for twins that disagree.
void report_clash(const Twins& twins, std::string_view parent, Diagnostics& findings);

}  // namespace trainargs
