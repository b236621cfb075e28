// Tree in; tree, changes and findings out. Nothing here touches a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/releases.h"
#include "run/config.h"
#include "run/machine.h"
#include "run/settings.h"
#include "value/text.h"

namespace trainargs {

struct MigrateOptions {
  std::optional<Release> from{};
  std::optional<Release> to{};
  std::optional<int> fsdp_version{};
  Mapping set{};  // keys may be "fsdp_config.NAME"
  NameSet keep{};
  std::vector<std::string> drop{};
  bool minimal = false;
  bool full = false;
  bool best_effort = false;
  /// For comparing runs: the output has every setting as the constructor ends with it, those that
  /// the target lacks included, and is not validated.
  bool resolve = false;
};

/// The release that a file beside the input names.
struct Sibling {
  Release release;
  std::string file_name;
};

enum class Action : std::uint8_t {
  kept,
  renamed,
  converted,
  same_as_default,
  derived,
  runtime,
  secret,
  unsupported,
  added
};
[[nodiscard]] std::string_view name_of(Action action);

/// What became of one key. It points into the input and into its Migration.
struct Change {
  std::string_view parent;  // the key's mapping, dotted; empty at the top
  std::string_view key;
  Action action = Action::kept;
  const Value* before = nullptr;
  const Value* after = nullptr;
  std::string_view to{};  // the full new name, if there is one
};

struct Migration {
  std::string class_name;
  std::string subclass_versions;
  ReleaseSet sources;  // empty for what is not Trainer arguments
  std::string evidence;
  std::optional<Release> target;
  Value output = Mapping();
  std::vector<Change> changes;
  Diagnostics findings;
  Machine machine;
  ValuePool pool;

  [[nodiscard]] bool failed() const { return findings.has_errors(); }
};

/// `config` and `options` must outlive the result.
[[nodiscard]] Migration migrate(const Config& config, const Sources& sources,
                                const MigrateOptions& options,
                                const std::optional<Sibling>& sibling = std::nullopt);

}  // namespace trainargs
