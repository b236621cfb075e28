// When unsure, don't accuse: what turns the rules' errors into warnings, and their fixes unsafe.
#pragma once

#include "base/diagnostic.h"
#include "catalog/stack.h"
#include "project/configs/config.h"

namespace trainargs {

/// By how sure it is that the config is ours, and by what else may read it.
void temper(Diagnostics& findings, const Config& config);

/// Whether a call, or a command's script, names a class that may be another one in this stack.
/// TRL's first PPOConfig was no subclass of TrainingArguments.
[[nodiscard]] bool may_mean_another_class(const Config& config, const Stack& stack);

/// Of a class that the stack lacks, nobody can say what it takes.
void drop_keys_of_missing_class(Diagnostics& findings, const Config& config, const Stack& stack);

/// For values that `sed`, `envsubst` or a person is to replace before the run.
void excuse_placeholders(Diagnostics& findings, const Sources& sources);

}  // namespace trainargs
