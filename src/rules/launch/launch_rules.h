// The rules that need the launcher, the process count or the model.
#pragma once

#include "rules/subject.h"

namespace trainargs {

// After Subject::construct:
void check_launcher_flags(const Subject& subject, Findings& findings);
void check_process_count(const Subject& subject, Findings& findings);
void check_precedence(const Subject& subject, Findings& findings);
void check_generation_groups(const Subject& subject, Findings& findings);
void check_wrapped_layers(const Subject& subject, Findings& findings);

/// `run` is the FSDP that the config ends with.
void check_layers_of_model(const Config& config, const FsdpRun& run, Findings& findings);

/// The launch config that a command names, in the mode that its flags choose.
void check_linked_launch_config(const Config& config, const Sources& sources, const Stack& stack,
                                Findings& findings);

/// `optimizer` may be null.
void check_fsdp2_run(const FsdpRun& run, const Entry* optimizer, Findings& findings);
void check_fsdp2_recomputing(const FsdpRun& run, Findings& findings);
/// Of a launch config, with any flags in the place of their keys.
void check_launch_numbers(const Value& root, Findings& findings);
/// The values at the top of a launch config.
void check_launch_values(const Value& root, const Stack& stack, Findings& findings);

/// Holds a value, such as that of `mixed_precision`, against the choices of Accelerate's versions.
void check_launch_choice(Rule rule, std::string_view key, const Value& value, const Stack& stack,
                         Findings& findings);

/// The versions of Accelerate whose refusal is worth a word: all that are stated, or else the
/// newest.
[[nodiscard]] ReleaseSet expected_launchers(const Stack& stack);
/// A crash on each version of Accelerate that is not among those `taking` something.
[[nodiscard]] Prediction launcher_crash_unless(ReleaseSet taking, const Stack& stack);
/// "Accelerate 1.10 to 1.12".
[[nodiscard]] std::string name_launchers(ReleaseSet versions);

}  // namespace trainargs
