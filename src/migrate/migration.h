// Tree in; tree, changes and findings out. Nothing here touches a file.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "catalog/releases.h"
#include "catalog/stack.h"
#include "model/constructor.h"
#include "model/launch/batch_size.h"
#include "model/machine.h"
#include "project/configs/config.h"

namespace trainargs {

/// How many keys are written.
enum class Extent : std::uint8_t {
  by_input,  // the fewest of a snapshot, and all that the author of a written config wrote
  minimal,
  full,
};

struct MigrateOptions {
  Stack from{};
  Stack to{};  // a library that it leaves out stays as in the source
  std::optional<int> fsdp_version{};
  Mapping set{};  // a dotted key reaches into a mapping
  NameSet keep{};
  std::vector<std::string> drop{};
  Extent extent = Extent::by_input;
  bool best_effort = false;
  bool new_defaults = false;  // take the target's defaults and ways, and write no compensation
  /// If false, a change of the Trainer is reported even where a setting could make up for it.
  bool compensates = true;
  std::optional<std::int64_t> devices{};  // on which the effective batch size is to be kept
  /// If false, the changes, the notes and the batch size may be incomplete, as nobody reads them.
  bool in_detail = true;
};

enum class Action : std::uint8_t {
  kept,
  renamed,
  converted,
  attached,  // kept in the origin file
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

/// Something of a snapshot or a pickle that neither the output nor the origin holds as it was.
struct Loss {
  std::string key;  // dotted
  std::string reason;
};

struct Migration {
  std::string class_name;
  std::string subclass_versions;
  ReleaseSet source_releases;  // empty for what is not Trainer arguments
  std::string evidence;
  std::optional<Release> target;
  std::string target_class;  // only if the class has moved or has a new name
  Stack source_libraries;    // beside Transformers
  Stack target_libraries;
  Value output = Mapping();
  std::vector<Change> changes;
  std::vector<Loss> lost;  // secrets and machine state are no loss
  Diagnostics findings;
  Machine machine;
  std::optional<BatchSize> kept_batch;  // on the devices that the options name
  Origin origin;
  ValuePool pool;
  std::shared_ptr<const Config> completed_input;  // if the defaults of expansions were filled in

  [[nodiscard]] bool failed() const { return findings.has_errors(); }
};

/// `config` and `options` must outlive the result.
[[nodiscard]] Migration migrate(const Config& config, const Sources& sources,
                                const MigrateOptions& options);

}  // namespace trainargs
