// One config before and after its fixes, on each version that it may meet.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "project/configs/config.h"
#include "rules/check.h"

namespace trainargs {

/// Whether the rule's fix is worked out by a migration, to give the target another run than the
/// file as it stands would.
[[nodiscard]] inline bool moves_a_run(Rule rule) {
  return rule == Rule::changed_default || rule == Rule::fsdp_move;
}

enum class Proven : std::uint8_t {
  harmful,  // the edit does not take, damages something else, or leaves more errors
  unsafe,   // it does what it says, but a run may change or stop starting
  safe,
};

struct Proof {
  Proven verdict = Proven::harmful;
  std::string reason{};  // why it is unsafe, if the rule has not said so itself
};

using Fixes = std::span<const Diagnostic* const>;
/// Findings by rule and key, which an edit does not move as it does their positions.
using FindingNames = std::set<std::pair<Rule, std::string>>;

/// What some fixes are meant to do.
struct Intent {
  explicit Intent(Fixes fixes);

  FindingNames cured;
  std::map<std::string, std::string> renames;
  std::set<Library> libraries{Library::transformers};  // whose versions bear on them
};

/// What one config gave before any edit.
struct Baseline {
  Diagnostics checked;
  Diagnostics by_newest;

  [[nodiscard]] static Baseline of(const Config& config, const Sources& sources,
                                   const CheckOptions& options);
};

class Trial {
 public:
  struct Side {
    const Config& config;
    const Sources& sources;
  };

  Trial(Side before, Side after, const CheckOptions& options, const Intent& intent)
      : before_(before), after_(after), options_(options), intent_(intent) {}

  [[nodiscard]] Proof verdict(const Baseline& baseline, Proof at_best) const;

 private:
  [[nodiscard]] Diagnostics judge_on(const Side& side, Library library, Release version) const;
  [[nodiscard]] std::string version_lost(std::size_t tolerated) const;
  [[nodiscard]] std::string release_changed(std::size_t tolerated) const;

  Side before_;
  Side after_;
  const CheckOptions& options_;
  const Intent& intent_;
};

}  // namespace trainargs
