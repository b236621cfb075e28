// The commands and their options. They are declared in packaging/interface.py.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace trainargs {

/// One for each long name: `--dry-run` is OptionId::dry_run.
enum class OptionId : std::uint8_t;

struct Option {
  OptionId id;
  std::string_view names;  // "o,output"
  std::string_view value;  // empty for a switch
  std::string_view about;
};

struct CommandHelp {
  std::string_view name;
  std::string_view operands;
  std::string_view about;
  std::span<const Option> options;
};

// Defines OptionId and kCommands.
#include "option_table.h"

}  // namespace trainargs
