// Finds the inputs, one at a time and always in the same order.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/disk.h"
#include "value/diagnostic.h"

namespace trainargs {

inline constexpr std::string_view kPickleName = "training_args.bin";
inline constexpr std::string_view kOutputName = "training_args.json";

/// What may lie beside a file. A folder's listing answers this for free.
struct Neighbours {
  bool model_config = true;
  bool model_card = true;
  bool output = true;
  bool leftover = true;
};

struct Found {
  std::string path;
  bool named = true;            // on the command line, not found in a folder
  std::size_t root_length = 0;  // of the folder argument in `path`
  Neighbours neighbours{};
  std::optional<Diagnostic> failure{};  // of a folder that could not be listed
};

[[nodiscard]] bool is_excluded(std::string_view path, const std::vector<std::string>& globs);

class Walk {
 public:
  using Filter = std::function<bool(const std::string& folder, const disk::FolderEntry& entry)>;

  /// Links to folders are not followed, except among `paths`.
  Walk(const std::vector<std::string>& paths, std::vector<std::string> excludes, Filter wanted);

  [[nodiscard]] std::optional<Found> next();
  /// Lists everything now, and returns how many inputs there are.
  std::size_t count();
  /// Looks ahead as far as it must.
  [[nodiscard]] bool has_several();

 private:
  struct Level {
    std::string folder;  // with its final slash
    std::vector<disk::FolderEntry> entries;
    Neighbours neighbours;
    std::size_t next = 0;
  };

  std::optional<Found> enter(std::string folder);
  std::optional<Found> search();

  std::vector<std::string> roots_;
  std::size_t next_root_ = 0;
  std::vector<std::string> excludes_;
  Filter wanted_;
  std::vector<Level> levels_;
  std::deque<Found> listed_;
};

}  // namespace trainargs
