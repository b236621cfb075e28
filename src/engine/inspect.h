// `show` and `diff`, which write nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/compare.h"
#include "engine/walk.h"

namespace trainargs {

/// What was set in one config.
struct ShownRun {
  std::string class_name;
  ReleaseSet releases;  // of a snapshot
  std::string script;   // where a file starts several
  Value settings;
};

struct ShownFile {
  Sources sources;
  Diagnostics findings;
  std::vector<ShownRun> runs{};
};

/// With `options.all`, every attribute as it is stored. A folder stands for its checkpoint.
[[nodiscard]] ShownFile show_path(FileSystem& files, std::string path,
                                  const CompareOptions& options);
[[nodiscard]] ShownFile show_words(FileSystem& files, const std::vector<std::string>& words,
                                   const CompareOptions& options);

struct ComparedRuns {
  /// Of each input that has any.
  std::vector<std::pair<Sources, Diagnostics>> findings{};
  /// The secrets of all inputs, any of which a value of another may repeat.
  Sources with_secrets{};
  std::vector<std::string> labels{};
  std::optional<Comparison> comparison{};  // nothing if there are fewer than two runs
};

/// Compares the runs in these files and folders, and that of a command line.
[[nodiscard]] ComparedRuns compare_runs(FileSystem& files, const std::vector<std::string>& paths,
                                        const std::vector<std::string>& excludes,
                                        const std::optional<std::vector<std::string>>& words,
                                        const CompareOptions& options);

}  // namespace trainargs
