// What every rule looks at, and asks before it speaks.
#pragma once

#include <string_view>

#include "catalog/stack.h"
#include "model/classes/recognize.h"
#include "model/launch/final_fsdp.h"
#include "model/launch/launcher.h"
#include "model/reading.h"
#include "rules/findings.h"
#include "rules/judging.h"
#include "rules/versions.h"

namespace trainargs {

inline constexpr std::string_view kAssignedLater =
    "an assignment follows the call, and passes by the constructor's checks";
inline constexpr std::string_view kMayBeCaught =
    "the code around it may catch the failure, or be for another version";
inline constexpr std::string_view kChangesTraining = "without it, the training is another";
inline constexpr std::string_view kUncertainClass = "your script may use another class";

/// Whether a call, or a command's script, names a class that may be another one in this stack.
/// TRL's first PPOConfig was no subclass of TrainingArguments.
[[nodiscard]] bool may_mean_another_class(const Config& config, const Stack& stack);

/// Whether the project's own code takes the key, which may be dotted, so that it is not ignored.
[[nodiscard]] bool is_read_by_project(const Config& config, std::string_view key);

/// A reading, with what a finding needs besides.
class Subject : public Reading {
 public:
  /// `assigned` are the keys that code sets after the call; by default those of the config's code.
  Subject(const Config& config, const Sources& sources, const Judging& judging,
          const Recognized* recognized, const NameSet* assigned = nullptr);

  /// Such a field has two values, so that no combination with it is certain.
  void forget_assigned();
  /// As Reading's, and then settles the FSDP that the run ends with.
  void construct() {
    Reading::construct();
    fsdp_ = final_fsdp(*this, launch_);
  }

  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] const Stack& stack() const { return judging_.stack; }
  [[nodiscard]] bool release_is_guess() const { return judging_.release_is_guess; }
  [[nodiscard]] bool has_target() const { return judging_.has_target; }
  /// Without a target, a name that is too new shows a stale pin rather than a wrong name.
  [[nodiscard]] bool may_fix_backwards() const { return judging_.has_target; }
  /// The subclass that the config is for; null if none is known or likely.
  [[nodiscard]] const Recognized* recognized() const { return recognized_; }
  /// Nothing unless `accelerate launch` starts the run.
  [[nodiscard]] const std::optional<AccelerateLaunch>& launch() const { return launch_; }
  /// Nothing until the subject is constructed.
  [[nodiscard]] const std::optional<FsdpRun>& fsdp() const { return fsdp_; }
  [[nodiscard]] const Parser& parser() const { return config().chain.parser; }

  /// As Reading's, and the keywords that Unsloth adds to a class which it replaces.
  [[nodiscard]] bool is_own_key(std::string_view key) const;
  [[nodiscard]] bool is_assigned(std::string_view key) const {
    return assigned_ && assigned_->contains(key);
  }
  /// Whether the config goes to a constructor or a parser of which we know every name.
  [[nodiscard]] bool is_closed() const;
  /// Of a class that the stack lacks, nobody can say what it takes.
  [[nodiscard]] bool names_missing_class() const;
  /// Whether the key may get a value that is not the stock default, though we do not see it set.
  [[nodiscard]] bool may_be_set_elsewhere(std::string_view key) const;

 private:
  const Sources& sources_;
  const Judging& judging_;
  const Recognized* recognized_;
  const NameSet* assigned_;
  std::optional<AccelerateLaunch> launch_;
  std::optional<FsdpRun> fsdp_;  // points into `launch_`
};

}  // namespace trainargs
