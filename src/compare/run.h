// One run as it is compared: carried to a release, as `migrate` would carry it.
#pragma once

#include <optional>

#include "base/text.h"
#include "catalog/stack.h"
#include "migrate/carry.h"
#include "project/configs/config.h"
#include "project/pins/pins.h"

namespace trainargs {

struct CompareOptions {
  Stack from{};  // of the configs that do not tell their own
  Stack to{};
  bool all = false;  // machine state and time stamps are settings too
};

/// The settings of the launch config that a command names stand below this key.
inline constexpr std::string_view kLaunchConfigKey = "(launch config)";

struct Run {
  Mapping settings;  // flat, with dotted keys; of two with one key, the later counts
  bool is_snapshot = false;
  // Only a pair of runs needs these:
  std::string class_name{};  // without its module
  NameSet stated{};
  NameSet left_to_class{};  // keys that `migrate` would leave out, and the class would fill in
};

/// The constructor's own `logging_dir`: ".../runs/Jan02_03-04-05_host".
[[nodiscard]] bool is_automatic_log_folder(const Entry& entry);

/// The options for one config of the input: its project's pins add to `from`.
[[nodiscard]] CompareOptions with_pins(CompareOptions options, PinFinder& pins, const Input& input,
                                       const Config& config);

/// The newest release that the config may be of; nothing for a written config that names none.
[[nodiscard]] std::optional<Release> known_release(const Config& config,
                                                   std::optional<Release> from);

[[nodiscard]] CarriedRun carry_to(const Config& config, Release release,
                                  const CompareOptions& options, CarryExtras extras = {});

[[nodiscard]] Run resolve_run(const Config& config, Release release, const CompareOptions& options,
                              bool is_of_pair);

}  // namespace trainargs
