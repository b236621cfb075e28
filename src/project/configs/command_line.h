// Reads flags as HfArgumentParser does.
#pragma once

#include <optional>
#include <string_view>

#include "catalog/fields.h"
#include "project/configs/config.h"

namespace trainargs {

struct FlagMeaning {
  std::optional<Field> field;  // nothing for a flag of the script's own
  bool negated = false;        // --no_name
  bool abbreviated = false;
};

[[nodiscard]] FlagMeaning meaning_of(const Flag& flag);

/// What a word most likely means for a flag that is no field of Transformers.
[[nodiscard]] Value guess_flag_value(std::string_view word);

/// What argparse makes of one word for a flag of this kind; nothing if it would refuse the word.
[[nodiscard]] std::optional<Value> parse_flag_word(std::string_view word, FlagKind kind);

/// Whether the script is one that hands its flags to TrainingArguments.
[[nodiscard]] bool passes_trainer_arguments(const CommandLine& command);

/// The flags as a mapping. A value that only the shell could know is an unknown.
[[nodiscard]] Config read_command_line(CommandLine command, const Sources& sources,
                                       Diagnostics& findings);

}  // namespace trainargs
