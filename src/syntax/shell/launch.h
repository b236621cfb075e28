// Tells a launcher's flags from those of the script that it starts.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "syntax/shell/shell.h"

namespace trainargs {

/// `--name word...` or `--name=word`.
struct Flag {
  std::string name;  // as typed, without the two dashes
  Span name_span;
  std::vector<Word> words{};
  bool attached = false;  // its first word followed a "="
};

enum class Launcher : std::uint8_t { unknown, python, torchrun, deepspeed, accelerate };

struct StatedCount {
  std::int64_t count;
  Span span;
  bool skips_devices = false;  // it is that of a list other than 0, 1, ...
};

/// The part of a command before the script.
struct LauncherCall {
  Launcher program = Launcher::unknown;
  std::vector<Flag> flags{};          // a short one has its long name
  bool hides_flags = false;           // an expansion may hold more
  bool is_wrapped = false;            // by a program such as srun, which may start it many times
  std::optional<StatedCount> gpus{};  // of one machine

  /// One process, unless the script starts more itself.
  [[nodiscard]] bool is_plain_python() const { return program == Launcher::python && !is_wrapped; }
};

struct CommandLine {
  std::vector<Flag> flags;
  std::vector<Word> positionals;  // the words before the first flag
  std::string script;
  std::optional<Word> launch_config;  // of `accelerate launch --config_file`
  LauncherCall launcher;
  Span span;
  std::size_t flags_begin = 0;  // which words of the whole command are the script's flags
  std::size_t flags_end = 0;
  /// Where the commands before it have gone, such as "../src" or "/opt/app". Empty if they stayed,
  /// nothing if only the shell could know.
  std::optional<std::string> folder = std::string();
  bool folder_starts_at_script = false;  // after `cd "$(dirname "$0")"`; else where the user stood
  bool follows_download = false;         // of `git clone`, `wget` or `curl`
};

/// Groups words into flags as argparse does: a negative number is a value, not a flag.
[[nodiscard]] CommandLine group_flags(std::span<const Word> words);

/// The script's own command line, if the command runs torchrun, python, deepspeed or accelerate,
/// or trains with a framework's own program. The script is then "trl sft" or the like.
[[nodiscard]] std::optional<CommandLine> launched_script(const Command& whole);

}  // namespace trainargs
