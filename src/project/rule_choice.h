// Which rules `check` reports, and which fail it: --select, --ignore and --error.
#pragma once

#include <vector>

#include "base/diagnostic.h"

namespace trainargs {

struct RuleChoice {
  std::vector<Rule> selected{};  // empty for all
  std::vector<Rule> ignored{};
  std::vector<Rule> errors{};  // these count as selected

  /// This choice, of the command line, laid over that of a project.
  [[nodiscard]] RuleChoice over(const RuleChoice& project) const;

  /// The rules that are neither reported nor fixed. A selection never leaves out those that say
  /// that a file could not be examined, or the file would pass unseen.
  [[nodiscard]] std::vector<Rule> left_out() const;

  /// The user's last word on what fails, whatever the grader has said.
  void apply(Diagnostics& findings) const;
};

}  // namespace trainargs
