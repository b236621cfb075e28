// A training_args.json and its origin file say together what the pickle said.
#pragma once

#include "project/configs/config.h"

namespace trainargs {

/// Gives the config of a training_args.json the class and the release that its origin names. The
/// release is left out if the file has since been edited for another.
void adopt_origin(Config& config, Origin origin);

/// Fills in the attributes that `migrate` left to the class, if the origin is a snapshot's.
/// Whatever the config is, it then no longer names its host.
void restore_snapshot(Config& config);

}  // namespace trainargs
