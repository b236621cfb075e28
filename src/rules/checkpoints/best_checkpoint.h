#pragma once

#include <string>
#include <vector>

#include "rules/findings.h"

namespace trainargs {

/// What lies around a trainer_state.json.
struct CheckpointFolder {
  std::string name;      // of the folder that holds the file
  std::string run_name;  // of the folder that holds the checkpoints: the same one, or its parent
  std::vector<std::string> checkpoints;
  bool recorded_path_exists = false;
};

[[nodiscard]] bool is_checkpoint_name(std::string_view name);

/// Holds `best_model_checkpoint` against the checkpoints that are there.
void check_best_checkpoint(const Value& trainer_state, const CheckpointFolder& folder,
                           Findings& findings);

}  // namespace trainargs
