#pragma once

#include "project/configs/config.h"
#include "project/index/index.h"
#include "project/walk.h"

namespace trainargs {

/// Gives a snapshot of a private class that class, if it lies in a project that has just one that
/// fits.
void find_class_of_snapshot(Index& index, const Found& found, Config& snapshot);

}  // namespace trainargs
