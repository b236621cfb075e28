// What `list` and `diff` share: the runs in many files and folders.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "project/walk.h"

namespace trainargs {

/// Calls the work for each file, on any thread. What that returns is then called in the order of
/// the files, one at a time.
using ForEachFile =
    std::function<void(Walk&, const std::function<std::function<void()>(const Found&)>&)>;

struct Store {
  FileSystem& files;
  std::vector<std::string> paths;
  std::vector<std::string> excludes;
  ForEachFile for_each;

  [[nodiscard]] Walk walk() const;
};

/// Of each input that has any.
using StoreFindings = std::vector<std::pair<Sources, Diagnostics>>;

/// The input with the files that it names. It has either an error or some configs, never both.
[[nodiscard]] Input as_runs(FileSystem& files, Input input);

/// The path, and "#2" for the second command of a script that has several.
[[nodiscard]] std::string run_label(const Input& input, std::size_t index);

}  // namespace trainargs
