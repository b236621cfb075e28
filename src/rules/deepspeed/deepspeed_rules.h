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

/// The versions of DeepSpeed that a run may meet.
struct DeepSpeedVersions {
  explicit DeepSpeedVersions(const Stack& stack);

  bool are_stated;
  ReleaseSet possible;
  ReleaseSet expected;  // whose refusal is worth a word: all that are stated, or else the newest

  /// An error if all refuse, a warning if an expected one does.
  [[nodiscard]] std::optional<Severity> severity(ReleaseSet refusing) const;
};

/// A DeepSpeed config by itself.
struct DeepSpeedBlock {
  const Value& root;
  std::string_view parent;  // of the findings' keys
  DeepSpeedVersions versions;
  /// If not, the program that reads it may add to it, or bring a scheduler of its own.
  bool is_for_trainer;

  [[nodiscard]] std::string key(std::string_view path) const { return dotted(parent, path); }
  /// Of a fault that code could mend before DeepSpeed sees it.
  [[nodiscard]] Severity unless_mended(Severity severity = Severity::error) const {
    return is_for_trainer ? severity : Severity::warning;
  }
};

void check_deepspeed_keys(const DeepSpeedBlock& block, Diagnostics& findings);
void check_deepspeed_value(const DeepSpeedBlock& block, const DeepSpeedKey& key, const Value& value,
                           Diagnostics& findings);
/// Its settings against each other.
void check_deepspeed_blocks(const DeepSpeedBlock& block, Diagnostics& findings);
/// Each "auto" that neither this release of the Trainer nor Accelerate replaces.
void check_unfilled_values(const DeepSpeedBlock& block, Release release, Diagnostics& findings);

/// By the versions of Accelerate that the stack states, or else the newest that goes with it.
[[nodiscard]] std::optional<Severity> accelerate_severity(const Stack& stack,
                                                          DeepSpeedBehaviour refusal);
void check_deepspeed_launch_values(const DeepSpeedLaunch& launch, const Stack& stack,
                                   Diagnostics& findings);
/// `file` is where a DeepSpeed config is given.
void check_keys_beside_deepspeed_file(const Config& config, const DeepSpeedLaunch& launch,
                                      const Span& file, const Stack& stack, Diagnostics& findings);

/// A DeepSpeed config with the arguments that it meets.
class DeepSpeedSubject {
 public:
  DeepSpeedSubject(const Subject& subject, const DeepSpeedRun& config,
                   const DeepSpeedLaunch* launcher, Diagnostics& findings)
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
  Diagnostic& report(Severity severity, Rule rule, std::string_view path, const Span& place,
                     std::optional<Field> field, std::string message) const;

 private:
  Diagnostics& findings_;
};

[[nodiscard]] std::optional<double> number_of(const DeepSpeedSubject& s, Field field);
/// Of a mismatch with what these fields give.
[[nodiscard]] Severity severity_of(const DeepSpeedSubject& s, std::initializer_list<Field> fields);
/// The value at the path, if the Trainer will compare it.
[[nodiscard]] const Value* compared(const DeepSpeedSubject& s, std::string_view path);
void offer_auto(const DeepSpeedSubject& s, const Value& value, Diagnostic& finding);

void check_deepspeed_batch(const DeepSpeedSubject& subject);
/// The other values that the Trainer compares with its own.
void check_deepspeed_matches(const DeepSpeedSubject& subject);
/// The arguments that DeepSpeed's config leaves without effect, or cannot go with.
void check_deepspeed_overrides(const DeepSpeedSubject& subject);

}  // namespace trainargs
