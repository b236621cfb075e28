#pragma once

#include "project/configs/config.h"

namespace trainargs {

/// Names what the launcher's flags and its config add to the run, since no argument holds it.
void note_launcher_settings(const Config& config, const Sources& sources, Diagnostics& findings);

}  // namespace trainargs
