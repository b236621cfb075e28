// URLs and archives among the paths. The Python package fetches them: this program has no network
// code.
#pragma once

#include <string>

#include "cli/arguments.h"
#include "fs/mounted_files.h"

namespace trainargs {

/// Mounts each such path, and puts the name that reports show in its place. `program` is how this
/// program was called. Throws UsageError.
void mount_remote_paths(Arguments& arguments, const std::string& program, MountedFiles& files);

}  // namespace trainargs
