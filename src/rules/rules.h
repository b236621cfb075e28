// Each function runs one family of small rules; docs/rules.md describes them.
#pragma once

#include "rules/subject.h"

namespace trainargs {

// Before Subject::construct:
// For Python. `check_call` comes after all other rules, and adjusts their findings.
void check_call(const Subject& subject, const Judging& judging, Diagnostics& findings);
void check_attributes(const Subject& subject, Diagnostics& findings);
void check_trainer(const Subject& subject, Diagnostics& findings);
/// For a class that is imported from the top of its package, which the versions `at_top` allow.
/// `home` is its module in the newest of `versions`, if it has one.
void check_import(const Code& code, Library library, ReleaseSet versions, ReleaseSet at_top,
                  std::string_view home, Diagnostics& findings);

void check_keys(const Subject& subject, Diagnostics& findings);
void check_class_keys(const Subject& subject, Diagnostics& findings);
void check_flags(Subject& subject, Diagnostics& findings);
void check_values(Subject& subject, Diagnostics& findings);

// After it:
void check_class_refusals(const Subject& subject, Diagnostics& findings);
void check_schedule(const Subject& subject, Diagnostics& findings);
void check_resources(const Subject& subject, Diagnostics& findings);
void check_deepspeed(const Subject& subject, Diagnostics& findings);
void check_sharding(const Subject& subject, Diagnostics& findings);
void check_trainer_fsdp_keys(const Subject& subject, Diagnostics& findings);

// For any release:
void check_launch_config(const Value& root, const Sources& sources, const Stack& stack,
                         Diagnostics& findings);
void check_launch_keys(const Value& root, const Stack& stack, Diagnostics& findings);
/// For a DeepSpeed config or a launch config by itself.
void check_deepspeed_without_arguments(const Config& config, const Judging& judging,
                                       Diagnostics& findings);
void check_axolotl_config(const Value& root, const Sources& sources, Diagnostics& findings);

[[nodiscard]] bool is_about_a_name(const Diagnostic& finding);

/// The error for a bare `no` where a word is wanted.
Diagnostic& report_yaml_boolean(const Entry& entry, const Sources& sources, Diagnostics& findings);

}  // namespace trainargs
