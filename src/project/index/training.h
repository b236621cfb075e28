// What a module does with arguments and trainers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/index/lineage.h"
#include "project/index/word_filter.h"

namespace trainargs::python {

class Flow;

/// What becomes of a flag or a key that no class declares.
enum class UnknownNames : std::uint8_t {
  refused,
  dropped,      // `allow_extra_keys=True`
  handed_back,  // `return_remaining_strings=True`
  unsure,       // the project's own code has a hand in it
};

/// An HfArgumentParser, a TrlParser, a subclass, or another package's parser with their methods.
struct DataclassParser {
  const Module* module;  // that makes it
  Span span;
  Lineage lineage;
  std::vector<Lineage> classes{};
  bool knows_classes = true;  // there are no others
  NameSet added_flags{};      // by `add_argument`, without dashes
};

/// A call by which a parser fills its classes.
struct Parsing {
  DataclassParser parser;
  Span span;  // of the method's name
  Guard guard = Guard::none;
  bool is_under_main = false;  // under `if __name__ == "__main__"`, which an import does not run
  std::optional<UnknownNames> flags{};  // if it reads the command line
  std::optional<UnknownNames> file{};   // if it reads a file or a dict
  std::string file_name{};              // if the code spells it
};

/// A call of a class of arguments with `**x`.
struct Unpacking {
  enum class Of : std::uint8_t {
    file,           // a loaded mapping, as it stands
    filtered_file,  // the same, less the keys that the class does not take
    other,
  };

  Lineage lineage;
  Span span;  // of the class's name
  Guard guard;
  Of of = Of::other;
  std::string file_name{};  // if the code spells it; also of a mapping that it changes first
  std::string section{};    // "training" for `**config["training"]`
};

struct Training {
  const Module* module = nullptr;

  std::vector<Lineage> argument_classes{};  // those that it defines on a library's
  std::vector<Lineage> lookalikes{};  // dataclasses on none, with a batch size named as in Trainer
  bool makes_arguments = false;       // by a call
  std::vector<Unpacking> unpackings{};
  std::vector<DataclassParser> parsers{};  // those that it makes
  std::vector<Parsing> parsings{};         // its parsers may be made elsewhere
  std::vector<Lineage> trainers{};         // those that it defines or makes, each once
  bool starts_deepspeed = false;           // it calls `deepspeed.initialize`

  bool has_command = false;  // a function that Fire, typer, click or Hydra makes a program of
  NameSet command_parameters{};

  /// Its own names for classes of arguments, trainers and parsers, which other files may import.
  NameSet offered{};

  /// It has to do with a library's trainer or its arguments.
  [[nodiscard]] bool trains() const;
  [[nodiscard]] bool matters() const {
    return !argument_classes.empty() || !lookalikes.empty() || makes_arguments ||
           !parsers.empty() || !parsings.empty() || !trainers.empty() || starts_deepspeed ||
           has_command;
  }
};

[[nodiscard]] Training find_training(const Module& module, Modules& modules);

/// Its part for `parsers` and `parsings`.
void find_parsers(Flow& flow, Training& training);

/// False only for code whose training cannot matter, unless it uses what another module offers.
/// `imports` are its `import_lines`.
[[nodiscard]] bool may_train(std::string_view code, std::string_view imports,
                             const WordFilter& words);

}  // namespace trainargs::python
