// The options of the launchers, generated from their parsers into schemas/launcher_flags.json.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "syntax/shell/launch.h"

namespace trainargs {

struct LauncherFlag {
  enum class Takes : std::uint8_t { nothing, text, integer, number, words };
  Launcher launcher;
  std::string_view name;  // with underscores
  Takes takes;
  std::string_view letter;   // of its short form
  bool has_dashed_name;      // its parser also lists it with dashes
  std::string_view choices;  // with spaces between; empty if any value will do
  std::string_view block;    // of a launch config, where it is not at the top level
};

extern const std::span<const LauncherFlag> kLauncherFlags;

/// By its name, or by a prefix that only it has. Under an unknown launcher, any launcher's flag.
[[nodiscard]] const LauncherFlag* find_launcher_flag(Launcher launcher, std::string_view typed);
[[nodiscard]] const LauncherFlag* find_short_flag(Launcher launcher, std::string_view letter);

/// The last use of the flag, under any spelling; null if there is none.
[[nodiscard]] const Flag* given_flag(const LauncherCall& call, std::string_view name);

/// Whether the text is one that a template, or a wrapper's own shell, fills in before the launch.
[[nodiscard]] bool is_filled_in_later(std::string_view text);

/// Whether torchrun takes the word, such as "gpu", for as many processes as there are such devices.
[[nodiscard]] bool names_devices(std::string_view word);

/// "accelerate launch".
[[nodiscard]] std::string_view name_of(Launcher launcher);

}  // namespace trainargs
