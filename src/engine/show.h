// `show`.
#pragma once

#include <string>
#include <vector>

#include "compare/run.h"
#include "model/launch/batch_size.h"
#include "project/walk.h"

namespace trainargs {

/// What was set in one config.
struct ShownRun {
  std::string class_name;
  ReleaseSet releases;  // of a snapshot
  std::string script;   // where a file starts several
  Value settings;
  RunSize size;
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

}  // namespace trainargs
