// Proves fixes by making them in memory and reading the result again.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fix/trial.h"
#include "project/configs/config.h"
#include "rules/check.h"

namespace trainargs {

using EditedTexts = std::map<std::uint8_t, std::string>;  // by source
/// Gives the input that the file would be, if it and those that it names had these texts.
using Reread = std::function<Input(const EditedTexts&)>;
using EditsBySource = std::map<std::uint8_t, std::vector<Edit>>;

[[nodiscard]] EditsBySource edits_by_source(Fixes fixes);

/// Holds fixes of one input against it. The input and the options must outlive the prover.
class Prover {
 public:
  Prover(const Input& input, const CheckOptions& options, Reread reread);

  /// What making all of these fixes at once would do.
  [[nodiscard]] Proof prove(Fixes fixes);

 private:
  [[nodiscard]] const Baseline& baseline_of(std::size_t config);
  [[nodiscard]] bool serves_several_programs(const Edit& edit) const;

  const Input& input_;
  const CheckOptions& options_;
  Reread reread_;
  std::vector<std::string> surroundings_;
  std::map<std::uint32_t, NameSet> scripts_by_flag_;
  std::map<std::size_t, Baseline> baselines_;
};

}  // namespace trainargs
