// Compares runs by meaning: each is carried to one release, as `migrate` would carry it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "catalog/releases.h"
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

/// Where the configs could meet: the newest release that any of them needs, and the latest too if
/// a written config among them may be meant for that.
[[nodiscard]] ReleaseSet common_releases(std::span<const Config* const> configs);

/// With `all`, machine state and time stamps are settings too.
[[nodiscard]] Run resolve_run(const Config& config, const Sources& sources, Release release,
                              bool all);

/// The settings that are not the same in all runs. The result points into them.
[[nodiscard]] std::vector<Difference> differences(std::span<const Run> runs);

/// What a JSON file changes in the snapshot that it was made from, for whichever release it was
/// made; empty if it means the same run.
[[nodiscard]] std::vector<std::string> edited_keys(const Input& snapshot, const Input& json);

}  // namespace trainargs
