// Tells a launcher's flags from those of the script that it starts.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "read/shell.h"

namespace trainargs {

/// `--name word...` or `--name=word`.
struct Flag {
  std::string name;  // as typed, without the two dashes
  Span name_span;
  std::vector<Word> words{};
  bool attached = false;  // its first word followed a "="
};

struct CommandLine {
  std::vector<Flag> flags;
  std::vector<Word> positionals;  // the words before the first flag
  std::string script;
  std::optional<Word> launch_config;  // of `accelerate launch --config_file`
  Span span;
  std::size_t flags_begin = 0;  // which words of the whole command are the script's flags
  std::size_t flags_end = 0;
};

/// Groups words into flags as argparse does: a negative number is a value, not a flag.
[[nodiscard]] CommandLine group_flags(std::span<const Word> words);

/// The script's own command line, if the command runs torchrun, python, deepspeed or accelerate,
/// or trains with a framework's own program. The script is then "trl sft" or the like.
[[nodiscard]] std::optional<CommandLine> launched_script(const Command& whole);

}  // namespace trainargs
