// The FSDP settings of an input, wherever they stand, and the run that they gave.
#pragma once

#include <optional>

#include "migrate/draft.h"
#include "model/launch/fsdp_run.h"

namespace trainargs {

inline constexpr std::string_view kFsdpBlock = "fsdp_config";

struct FsdpInput {
  FsdpReader reader = FsdpReader::trainer;
  const Mapping* original = nullptr;  // the block as it stands in its file
  const Mapping* block = nullptr;     // with the old top-level fields, --set and --drop applied
  std::string_view parent;            // of the block's keys in the report
  bool from_file = false;
  bool is_stored = false;  // the block is a snapshot's own
  FsdpRun run;
};

/// Nothing if there is nothing to carry, or after an error.
[[nodiscard]] std::optional<FsdpInput> gather_fsdp(Draft& draft);

/// Warns that a key which its reader ignored is not written.
Diagnostic& warn_left_out(Draft& draft, const FsdpInput& input, const Entry& entry);

/// Whether the constructor put the key there itself.
[[nodiscard]] bool is_filled_in(const Entry& entry);

}  // namespace trainargs
