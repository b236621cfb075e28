// An input, once it is known what kind of file it is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/document.h"
#include "value/diagnostic.h"
#include "value/source.h"

namespace trainargs {

enum class Dialect : std::uint8_t {
  arguments,   // Trainer arguments or a recipe
  fsdp,        // the Trainer's --fsdp_config file
  accelerate,  // a launch config
  axolotl,
  plain,    // a pickled object that is not Trainer arguments
  foreign,  // not ours
};

/// A file that a config names.
struct LinkedFile {
  Value root;
  Syntax syntax = Syntax::json;
  std::uint8_t source = 0;
};

struct Config {
  Dialect dialect = Dialect::foreign;
  Syntax syntax = Syntax::json;
  Value root;  // a mapping, unless the dialect is foreign
  bool is_snapshot = false;
  std::string class_name{};
  std::vector<std::string> imports{};
  std::optional<CommandLine> command{};
  bool is_partial = false;  // a command line with flags that only the shell could know
  std::optional<LinkedFile> fsdp_file{};
  std::optional<LinkedFile> launch_file{};

  [[nodiscard]] const Mapping& entries() const { return *root.mapping(); }
  /// What holds the FSDP keys: the linked file, the whole of an FSDP config, or `fsdp_config`.
  [[nodiscard]] const Value* fsdp_keys() const {
    if (fsdp_file) return &fsdp_file->root;
    return dialect == Dialect::fsdp ? &root : root.find("fsdp_config");
  }
};

/// One file. A script has a config for each command that passes Trainer arguments.
struct Input {
  Sources sources;
  Diagnostics findings;
  std::vector<Config>
      configs;  // empty if the file could not be read, or is a script of another kind
  bool readable = true;
};

[[nodiscard]] Input read_input(std::string_view path, std::string_view bytes);

/// The words after `--` on our own command line.
[[nodiscard]] Input read_command_words(const std::vector<std::string>& words);

}  // namespace trainargs
