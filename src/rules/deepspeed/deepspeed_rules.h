// What the rules for DeepSpeed share.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "catalog/deepspeed.h"
#include "model/launch/deepspeed_run.h"
#include "rules/subject.h"

namespace trainargs {

/// A crash that comes when a library's trainer starts DeepSpeed.
inline constexpr Prediction kStartCrash = kCrash.resting_on(RunLink::deepspeed);

[[nodiscard]] Versions deepspeed_versions(const Stack& stack);

/// A DeepSpeed config by itself.
struct DeepSpeedBlock {
  const Value& root;
  std::string_view parent;  // of the findings' keys
  Versions versions;
  /// If not, the program that reads it may add to it, or bring a scheduler of its own.
  bool is_for_trainer;
  const Config& config;  // that it is, or belongs to

  [[nodiscard]] std::string key(std::string_view path) const { return dotted(parent, path); }
  /// Of a fault that code could mend before DeepSpeed sees it.
  [[nodiscard]] Prediction unless_mended(const Prediction& what = kCrash) const {
    return what.doubted_if(!is_for_trainer, "the program that reads this file may mend it");
  }
};

void check_deepspeed_keys(const DeepSpeedBlock& block, Findings& findings);
void check_deepspeed_value(const DeepSpeedBlock& block, const DeepSpeedKey& key, const Value& value,
                           Findings& findings);
/// Its settings against each other.
void check_deepspeed_blocks(const DeepSpeedBlock& block, Findings& findings);
/// Each "auto" that neither this release of the Trainer nor Accelerate replaces.
void check_unfilled_values(const DeepSpeedBlock& block, Release release, Findings& findings);

/// By the versions of Accelerate that the stack states, or else the newest that goes with it.
[[nodiscard]] std::optional<Prediction> accelerate_refusal(const Stack& stack,
                                                           DeepSpeedBehaviour refusal);
void check_deepspeed_launch_values(const DeepSpeedLaunch& launch, const Stack& stack,
                                   Findings& findings);
/// `file` is where a DeepSpeed config is given.
void check_keys_beside_deepspeed_file(const Config& config, const DeepSpeedLaunch& launch,
                                      const Span& file, const Stack& stack, Findings& findings);

/// A DeepSpeed config with the arguments that it meets.
class DeepSpeedSubject {
 public:
  DeepSpeedSubject(const Subject& subject, const DeepSpeedRun& config,
                   const DeepSpeedLaunch* launcher, Findings& findings)
      : arguments(subject), run(config), launch(launcher), findings_(findings) {}

  const Subject& arguments;
  const DeepSpeedRun& run;
  const DeepSpeedLaunch* launch;  // null unless `accelerate launch` starts DeepSpeed

  [[nodiscard]] bool behaves(DeepSpeedBehaviour behaviour) const {
    return versions_that(behaviour).contains(arguments.release());
  }
  /// The value that the Trainer ends with; null if that is not known.
  [[nodiscard]] const Value* known(Field field) const;
  /// The same, but null for a default.
  [[nodiscard]] const Value* given(Field field) const;
  /// Whether something that we do not see may give the field another value.
  [[nodiscard]] bool is_doubtful(Field field) const;

  /// A finding between `place` in the DeepSpeed config and an argument, which names both.
  Finding& report(const Prediction& what, Rule rule, std::string_view path, const Span& place,
                  std::optional<Field> field, std::string message) const;

 private:
  Findings& findings_;
};

[[nodiscard]] std::optional<double> number_of(const DeepSpeedSubject& s, Field field);
/// Of a mismatch with what these fields give.
[[nodiscard]] Prediction crash_with(const DeepSpeedSubject& s, std::initializer_list<Field> fields);
/// The value at the path, if the Trainer will compare it.
[[nodiscard]] const Value* compared(const DeepSpeedSubject& s, std::string_view path);
void offer_auto(const DeepSpeedSubject& s, const Value& value, Finding& finding);

void check_deepspeed_batch(const DeepSpeedSubject& subject);
/// The other values that the Trainer compares with its own.
void check_deepspeed_matches(const DeepSpeedSubject& subject);
/// The arguments that DeepSpeed's config leaves without effect, or cannot go with.
void check_deepspeed_overrides(const DeepSpeedSubject& subject);

}  // namespace trainargs
