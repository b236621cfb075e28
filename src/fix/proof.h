// Proves fixes by making them in memory and reading the result again.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rules/check.h"

namespace trainargs {

enum class Proven : std::uint8_t {
  harmful,  // the edit does not take, damages something else, or leaves more errors
  unsafe,   // it does what it says, but the run may change or stop starting
  safe,
};

/// Gives the input, with its links, that the file would be if it had this text.
using Reread = std::function<Input(const std::string& text)>;

using Fixes = std::span<const Diagnostic* const>;

struct Proof {
  Proven verdict = Proven::harmful;
  std::optional<Input> after{};  // unless the verdict is `harmful`
};

/// What one config gave before any edit.
struct Baseline {
  Diagnostics checked;
  Diagnostics by_newest;
};

/// Holds fixes of one input against it. The arguments must outlive the prover.
class Prover {
 public:
  Prover(const Input& input, const CheckOptions& options, const Reread& reread);

  /// What making all of these fixes at once would do.
  [[nodiscard]] Proof prove(Fixes fixes);

 private:
  [[nodiscard]] const Baseline& baseline_of(std::size_t config);
  [[nodiscard]] bool changes_only(const Input& after, std::span<const Edit> edits) const;
  [[nodiscard]] bool serves_several_programs(const Edit& edit) const;

  const Input& input_;
  const CheckOptions& options_;
  const Reread& reread_;
  std::vector<std::string> surroundings_;
  std::map<std::size_t, Baseline> baselines_;
};

}  // namespace trainargs
