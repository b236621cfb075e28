#include "syntax/shell/launcher_flags.h"

#include <algorithm>

#include "base/text.h"

namespace trainargs {
namespace {

bool belongs_to(const LauncherFlag& flag, Launcher launcher) {
  return flag.launcher == launcher || launcher == Launcher::unknown;
}

}  // namespace

const LauncherFlag* find_launcher_flag(Launcher launcher, std::string_view typed) {
  const std::string name = with_underscores(std::string(typed));
  const LauncherFlag* completed = nullptr;
  std::size_t completions = 0;
  for (const LauncherFlag& flag : kLauncherFlags) {
    if (!belongs_to(flag, launcher) || !flag.name.starts_with(name)) continue;
    if (flag.name == name) return &flag;
    completed = &flag;
    ++completions;
  }
  return completions == 1 ? completed : nullptr;
}

const LauncherFlag* find_short_flag(Launcher launcher, std::string_view letter) {
  const auto found = std::ranges::find_if(kLauncherFlags, [&](const LauncherFlag& flag) {
    return !letter.empty() && flag.letter == letter && belongs_to(flag, launcher);
  });
  return found == kLauncherFlags.end() ? nullptr : &*found;
}

const Flag* given_flag(const LauncherCall& call, std::string_view name) {
  const Flag* last = nullptr;
  for (const Flag& flag : call.flags) {
    if (flag.name.size() > name.size() || !flag.name.starts_with(name[0])) continue;
    const LauncherFlag* known = find_launcher_flag(call.program, flag.name);
    if (known && known->name == name) last = &flag;
  }
  return last;
}

bool is_filled_in_later(std::string_view text) {
  return text.find_first_of("$<{%`") != std::string_view::npos;
}

/// A backend of its own, such as "npu" or "mlu", may lend its name.
bool names_devices(std::string_view word) {
  return word.ends_with('u') || among({"auto", "musa"}, word);
}

std::string_view name_of(Launcher launcher) {
  switch (launcher) {
    case Launcher::python: return "python";
    case Launcher::torchrun: return "torchrun";
    case Launcher::deepspeed: return "deepspeed";
    case Launcher::accelerate: return "accelerate launch";
    case Launcher::unknown: break;
  }
  return "the launcher";
}

}  // namespace trainargs
