// What holds for FSDP keys in every dialect.
#pragma once

#include <string>

#include "catalog/fsdp_keys.h"
#include "rules/findings.h"

namespace trainargs {

struct FsdpEntry {
  const Entry& entry;
  std::string path;  // dotted
  FsdpReader reader;
  Release release;
  bool is_launcher_flag = false;  // which no fix can edit
};

/// Whether the key takes the value; if not, says why.
bool check_fsdp_value(const FsdpEntry& at, FsdpKey key, Findings& findings);

/// Values that the FSDP generation in use does not have.
void check_against_version(const FsdpEntry& at, FsdpKey key, bool is_fsdp2, Findings& findings);

void report_unknown_fsdp_key(const FsdpEntry& at, Findings& findings);

/// Reports each `fsdp_x` that stands beside `x`.
void check_twins(const Mapping& block, std::string_view parent, Findings& findings);

void check_layer_classes(const Value& classes, std::string_view path, Findings& findings,
                         bool can_be_fixed = true);

// The first two with graded findings, for `migrate`.
bool check_fsdp_value(const FsdpEntry& at, FsdpKey key, Diagnostics& graded);
void check_against_version(const FsdpEntry& at, FsdpKey key, bool is_fsdp2, Diagnostics& graded);

}  // namespace trainargs
