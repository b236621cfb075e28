// An input, once it is known what kind of file it is.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "catalog/fsdp_keys.h"
#include "project/configs/chain.h"
#include "project/configs/code.h"
#include "project/configs/origin.h"
#include "project/configs/own_class.h"
#include "syntax/document.h"

namespace trainargs {

enum class Dialect : std::uint8_t {
  arguments,   // Trainer arguments or a recipe
  fsdp,        // the Trainer's --fsdp_config file
  accelerate,  // a launch config
  axolotl,
  deepspeed,
  code,     // Python that uses arguments but makes none: see Code::Use
  plain,    // a pickled object that is not Trainer arguments
  foreign,  // not ours
};

/// The program that reads the FSDP block of such a file, unless that is the Trainer.
[[nodiscard]] std::optional<FsdpReader> framework_of(Dialect dialect);

/// What a config names a file as.
enum class Link : std::uint8_t {
  fsdp_config,
  launch_config,
  deepspeed_config,           // the file that `deepspeed` names
  launcher_deepspeed_config,  // the one that `accelerate launch` or its config names
  model_config,               // the config.json in a local model's folder; never judged itself
};

struct LinkedFile {
  Link link;
  Dialect dialect;
  Syntax syntax;
  std::uint8_t source;
  Value root;  // a mapping
};

/// The releases that something other than its fields names for a config.
struct Attestation {
  ReleaseSet releases;
  std::string evidence;
};

struct Config {
  Dialect dialect = Dialect::foreign;
  Syntax syntax = Syntax::json;
  Value root;  // a mapping, unless the dialect is foreign
  bool is_snapshot = false;
  bool is_tracker_log = false;  // a snapshot among the model's settings and the script's
  std::string class_name{};
  std::string likely_class{};  // what the code that may get it would fill, if `class_name` is empty
  std::string architecture{};  // the class of its model, if that was looked up
  std::vector<std::string> imports{};
  std::optional<CommandLine> command{};
  bool is_partial = false;  // further arguments may come from elsewhere
  std::vector<LinkedFile> links{};
  std::optional<Attestation> attested{};
  std::optional<Origin> origin{};
  bool is_composed = false;    // by Hydra, so that other files may name its keys
  bool is_picked_out = false;  // a block that code takes from its file, and may alter
  std::shared_ptr<const Code> code{};
  std::shared_ptr<const OwnClass> own_class{};
  Chain chain{};
  const python::Module* script = nullptr;  // that its command starts
  bool knows_its_class = false;            // the parser that receives it was read

  [[nodiscard]] const Mapping& entries() const { return *root.mapping(); }
  [[nodiscard]] const LinkedFile* linked(Link link) const;
  /// What holds the FSDP keys: the linked file, the whole of an FSDP config, or `fsdp_config`.
  [[nodiscard]] const Value* fsdp_keys() const;
};

/// One file. A script has a config for each command that passes Trainer arguments.
struct Input {
  Sources sources;
  Diagnostics findings;
  /// Empty if the file could not be read, or is a script of another kind.
  std::vector<Config> configs;
  bool readable = true;
  std::optional<Config> module{};       // of Python: the whole of it, see Code::Use
  Value document{};                     // the whole tree, where the configs are only parts of it
  std::vector<CommandLine> launches{};  // all of a shell script, whatever they start
  std::vector<Config> recipe_runs{};    // those of them whose arguments stand in another file
};

/// A file that the user named is ours on less evidence than one met in a folder or a hook.
enum class Reach : std::uint8_t { named, discovered };

inline constexpr std::string_view kStandardInput = "<stdin>";

[[nodiscard]] Input read_input(std::string_view path, std::string_view bytes,
                               Reach reach = Reach::named, const SourcedFiles& sourced = {});

/// The configs in one tree: the whole of it, then any blocks below its top.
[[nodiscard]] std::vector<Config> configs_in_tree(Config whole, const Source& source, Reach reach);

/// Adds an error if the input is a script that starts no Trainer.
void require_configs(Input& input);

/// The words after `--` on our own command line.
[[nodiscard]] Input read_command_words(const std::vector<std::string>& words);

}  // namespace trainargs
