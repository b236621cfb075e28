// When unsure, don't accuse: what turns the rules' errors into warnings, and their fixes unsafe.
#pragma once

#include "run/config.h"
#include "value/diagnostic.h"

namespace trainargs {

/// By how sure it is that the config is ours, and by what else may read it.
void temper(Diagnostics& findings, const Config& config);

/// For values that `sed`, `envsubst` or a person is to replace before the run.
void excuse_placeholders(Diagnostics& findings, const Sources& sources);

}  // namespace trainargs
