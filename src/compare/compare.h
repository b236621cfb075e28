// Compares runs by meaning: each is carried to one release, as `migrate` would carry it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "catalog/stack.h"
#include "run/config.h"
#include "value/text.h"

namespace trainargs {

struct Run {
  Mapping settings;  // flat, with dotted keys
  bool is_snapshot = false;
  NameSet stated{};
  NameSet left_to_class{};  // keys that `migrate` would leave out
};

struct Difference {
  std::string key;
  std::vector<const Value*> values;  // one for each run; null where it has none
};

struct CompareOptions {
  Stack from{};  // of the configs that do not tell their own
  Stack to{};
  bool all = false;  // machine state and time stamps are settings too
};

/// The runs on one release, and how they differ.
struct Comparison {
  Release release;
  std::vector<Run> runs;
  std::vector<Difference> differences;  // point into the runs
};

[[nodiscard]] Comparison compare(std::span<const Config* const> configs,
                                 const CompareOptions& options);

/// What a JSON file changes in the snapshot that it was made from, for whichever release it was
/// made; empty if it means the same run.
[[nodiscard]] std::vector<std::string> edited_keys(const Config& saved, const Config& written);

}  // namespace trainargs
