// Each function runs one family of small rules; docs/rules.md describes them.
#pragma once

#include "rules/subject.h"

namespace trainargs {

// Before Subject::construct:

void check_unknown_keys(const Subject& subject, Findings& findings);
void check_module(const Subject& subject, Findings& findings);
void check_trainer(const Subject& subject, Findings& findings);

void check_keys(const Subject& subject, Findings& findings);
void check_class_keys(const Subject& subject, Findings& findings);
void check_flags(Subject& subject, Findings& findings);
void check_null_trackers(const Subject& subject, Findings& findings);
void check_values(Subject& subject, Findings& findings);

// After it:
void check_class_refusals(const Subject& subject, Findings& findings);
void check_schedule(const Subject& subject, Findings& findings);
void check_resources(const Subject& subject, Findings& findings);
void check_deepspeed(const Subject& subject, Findings& findings);
void check_fsdp2(const Subject& subject, Findings& findings);
void check_idle_settings(const Subject& subject, Findings& findings);
void check_run_clashes(const Subject& subject, Findings& findings);
void check_script(const Subject& subject, Findings& findings);
void check_sharding(const Subject& subject, Findings& findings);
void check_trainer_fsdp_keys(const Subject& subject, Findings& findings);

// For any release:
void check_launch_config(const Value& root, const Sources& sources, const Stack& stack,
                         Findings& findings);
void check_launch_keys(const Value& root, const Stack& stack, Findings& findings);
/// For a DeepSpeed config or a launch config by itself.
void check_deepspeed_without_arguments(const Config& config, const Judging& judging,
                                       Findings& findings);
void check_axolotl_config(const Value& root, const Sources& sources, Findings& findings);

void check_encoding(const Sources& sources, Findings& findings);

/// For a bare `no` where a word is wanted.
Finding& report_yaml_boolean(const Entry& entry, const Sources& sources, Findings& findings,
                             const Prediction& what = kCrash);

}  // namespace trainargs
