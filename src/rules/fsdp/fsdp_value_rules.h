// What holds for FSDP keys in every dialect.
#pragma once

#include <string>

#include "base/diagnostic.h"
#include "catalog/fsdp_keys.h"

namespace trainargs {

struct FsdpEntry {
  const Entry& entry;
  std::string path;  // dotted
  FsdpReader reader;
  Release release;
};

/// Whether the key takes the value; if not, says why.
bool check_fsdp_value(const FsdpEntry& at, FsdpKey key, Diagnostics& findings);

/// Values that the FSDP generation in use does not have.
void check_against_version(const FsdpEntry& at, FsdpKey key, bool is_fsdp2, Diagnostics& findings);

void report_unknown_fsdp_key(const FsdpEntry& at, Diagnostics& findings);

/// Reports each `fsdp_x` that stands beside `x`.
void check_twins(const Mapping& block, std::string_view parent, Diagnostics& findings);

void check_layer_classes(const Value& classes, std::string_view path, Diagnostics& findings);

}  // namespace trainargs
