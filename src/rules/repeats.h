// Many runs may share one file, and a fault in it is still one fault.
#pragma once

#include <span>

#include "base/diagnostic.h"
#include "base/source.h"
#include "fs/file_system.h"

namespace trainargs {

struct FileFindings {
  const Sources* sources;
  Diagnostics* findings;
};

/// Leaves each finding with the file that tells it most gravely. Of several, that is the file in
/// which it stands, or else the first.
void tell_each_cause_once(FileSystem& files, std::span<const FileFindings> all);

}  // namespace trainargs
