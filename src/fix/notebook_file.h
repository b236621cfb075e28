// Puts fixes, which were made on a notebook's outline, into the notebook itself.
#pragma once

#include <optional>
#include <string>

#include "base/source.h"
#include "fs/file_system.h"

namespace trainargs {

struct NotebookChange {
  Source before;  // these two have the whole JSON as their text
  Source after;
};

/// Reads the file again, and gives `fixed` the cells that it has there. Nothing if it is no
/// notebook, or its code is no longer that of `checked`.
[[nodiscard]] std::optional<NotebookChange> change_notebook(FileSystem& files,
                                                            const Source& checked, Source& fixed);

}  // namespace trainargs
