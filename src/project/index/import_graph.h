// Which of a project's files may import which. It is read from their text, and errs towards more.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/index/file_notes.h"

namespace trainargs {

/// A line for each module that the code imports: its dotted name, then the names taken from it.
[[nodiscard]] std::string import_lines(std::string_view code);

/// A file is known by its place in the list that the graph was made from.
class ImportGraph {
 public:
  using FileSet = std::vector<bool>;

  ImportGraph() = default;
  explicit ImportGraph(std::span<const FileNotes* const> files);

  /// These files, and all that they import, even by way of others.
  [[nodiscard]] FileSet with_imported(FileSet files) const {
    return closure(std::move(files), imports_);
  }
  /// These files, and all that import them.
  [[nodiscard]] FileSet with_importers(FileSet files) const {
    return closure(std::move(files), importers_);
  }

 private:
  using Edges = std::vector<std::vector<std::uint32_t>>;

  [[nodiscard]] static FileSet closure(FileSet files, const Edges& edges);

  Edges imports_;
  Edges importers_;
};

}  // namespace trainargs
