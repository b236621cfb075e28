// The losses that a trainer_state.json has logged.
#pragma once

#include <string>
#include <vector>

namespace trainargs {

struct LoggedLoss {
  double step;
  double loss;
};

/// It builds no tree, so the history may have any length. A damaged file gives what comes before
/// the damage, and a loss that is not finite is left out.
[[nodiscard]] std::vector<LoggedLoss> read_loss_history(const std::string& state);

}  // namespace trainargs
