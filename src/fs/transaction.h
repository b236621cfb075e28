// Replaces several files, all of them or none.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fs/file_system.h"

namespace trainargs {

struct FileChange {
  std::string path;  // a real path, and only once in a set
  std::string before;
  std::string after;
};

struct WriteFailure {
  std::string path;
  std::string cause;
};

/// Changes nothing if a file is not regular, is read-only, has other hard links, or no longer holds
/// `before`. Each keeps its mode, owner and extended attributes.
[[nodiscard]] std::optional<WriteFailure> write_all_or_none(FileSystem& files,
                                                            std::span<const FileChange> changes);

/// Completes or undoes each set that a killed run left, and returns a sentence for each. A file
/// that was edited since stays as it is.
///
/// It looks in `folder` and in those above it, with one status call each, so the folder of any one
/// file of a set will do. Before reading anything, pass each searched folder, and the folder of
/// each input that has `Neighbours::leftover`: a named file always has it, and so has each file of
/// a set that is half written.
[[nodiscard]] std::vector<std::string> finish_interrupted_writes(FileSystem& files,
                                                                 const std::string& folder);

}  // namespace trainargs
