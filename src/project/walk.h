// Finds the inputs, one at a time and always in the same order.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "fs/file_system.h"
#include "project/configs/config.h"

namespace trainargs {

inline constexpr std::string_view kPickleName = "training_args.bin";
inline constexpr std::string_view kOutputName = "training_args.json";

/// What may lie beside a file. A folder's listing answers this for free.
struct Neighbours {
  bool model_config = true;
  bool model_card = true;
  bool output = true;
  bool origin = true;
  bool leftover = true;
};

class Index;

struct Found {
  std::string path;
  bool is_argument = true;  // on the command line, not found in a folder
  Reach reach = Reach::named;
  std::size_t root_length = 0;  // of the folder argument in `path`
  Neighbours neighbours{};
  std::optional<Diagnostic> failure{};  // of a folder that could not be listed, or an archive
  Index* modules = nullptr;             // if null, the files that it imports are read anew
  std::optional<std::string> bytes{};   // if the caller must know just what was read
  bool is_declared = false;             // the project's settings vouch for it
  /// For `upgrade` and `pins`: every Python file that takes part counts, and a page is a launch.
  bool is_of_whole_project = false;
};

[[nodiscard]] bool is_excluded(std::string_view path, const std::vector<std::string>& globs);

/// Whether the path leads through a folder of installed packages.
[[nodiscard]] bool is_in_environment(std::string_view path);

enum class Sought : std::uint8_t {
  pickles,   // each training_args.bin
  runs,      // those, and each training_args.json whose pickle is gone
  configs,   // whatever `check` reads, outside installed environments
  programs,  // of those, what may read a setting: code, scripts and YAML, outside run records
};

class Walk {
 public:
  /// Links to folders are not followed, except among `paths`.
  Walk(FileSystem& files, const std::vector<std::string>& paths, std::vector<std::string> excludes,
       Sought sought);

  /// Goes through files that an earlier walk has found.
  Walk(FileSystem& files, std::deque<Found> found)
      : files_(files), sought_(Sought::configs), listed_(std::move(found)) {}

  [[nodiscard]] std::optional<Found> next();
  /// Lists everything now, and returns how many inputs there are.
  std::size_t count();
  /// Looks ahead as far as it must.
  [[nodiscard]] bool has_several();

 private:
  struct Level {
    std::string folder;  // with its final slash
    std::vector<FolderEntry> entries;
    Neighbours neighbours;
    std::size_t next = 0;
  };

  [[nodiscard]] bool is_sought(const std::string& folder, const FolderEntry& entry) const;
  std::optional<Found> enter(std::string folder);
  std::optional<Found> search();

  FileSystem& files_;
  std::vector<std::string> roots_;
  std::size_t next_root_ = 0;
  std::vector<std::string> excludes_;
  Sought sought_;
  std::vector<Level> levels_;
  std::deque<Found> listed_;
};

}  // namespace trainargs
