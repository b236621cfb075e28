// The config.yaml that Weights & Biases keeps of a run: each setting is `key: {value: ...}`.
#pragma once

#include "project/configs/config.h"

namespace trainargs {

/// If the config is such a log, makes it a flat snapshot of the release that it names.
void unwrap_tracker_log(Config& config);

}  // namespace trainargs
