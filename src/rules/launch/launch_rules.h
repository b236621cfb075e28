// The rules that need the launcher, the process count or the model.
#pragma once

#include "rules/subject.h"

namespace trainargs {

// After Subject::construct:
void check_launcher_flags(const Subject& subject, Diagnostics& findings);
void check_process_count(const Subject& subject, Diagnostics& findings);
void check_precedence(const Subject& subject, Diagnostics& findings);
void check_generation_groups(const Subject& subject, Diagnostics& findings);
void check_wrapped_layers(const Subject& subject, Diagnostics& findings);

/// `run` is the FSDP that the config ends with.
void check_layers_of_model(const Config& config, const FsdpRun& run, Diagnostics& findings);

/// The launch config that a command names, in the mode that its flags choose.
void check_linked_launch_config(const Config& config, const Sources& sources, const Stack& stack,
                                Diagnostics& findings);

/// The values at the top of a launch config.
void check_launch_values(const Value& root, const Stack& stack, Diagnostics& findings);

/// Holds a value, such as that of `mixed_precision`, against the choices of Accelerate's versions.
void check_launch_choice(Rule rule, std::string_view key, const Value& value, const Stack& stack,
                         Diagnostics& findings);

/// The versions of Accelerate whose refusal is worth a word: all that are stated, or else the
/// newest.
[[nodiscard]] ReleaseSet expected_launchers(const Stack& stack);
/// An error if no possible version of Accelerate is among those `taking` something.
[[nodiscard]] Severity severity_of_refusal(ReleaseSet taking, const Stack& stack);
/// "Accelerate 1.10 to 1.12".
[[nodiscard]] std::string name_launchers(ReleaseSet versions);

}  // namespace trainargs
