// The places in a project's Python where flags or a file's keys go into classes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "project/configs/config.h"
#include "project/index/training.h"

namespace trainargs {

/// A parser, or a call such as `TrainingArguments(**settings)`.
struct Receiver {
  const python::Module* module;
  python::UnknownNames unknown_names;
  OwnClass own{};
  NameSet bases{};  // the libraries' classes of arguments that it fills
  bool knows_classes = true;
  bool fills_a_namesake = false;  // another package's `TrainingArguments`, such as PaddleNLP's
  bool converts_text = false;
  bool is_under_main = false;
  std::string file_name{};  // if the code spells it

  /// How many of the config's keys none of its classes has, in any version.
  [[nodiscard]] std::size_t count_strays(const Config& config) const;
};
using Receivers = std::vector<const Receiver*>;

[[nodiscard]] std::vector<Receiver> receivers_of_flags(const python::Training& training);
[[nodiscard]] std::vector<Receiver> receivers_of_files(const python::Training& training);

[[nodiscard]] bool fills_library_class(const Receiver* receiver);

/// Tells the config what holds whichever of them gets it. If `is_sure`, one of them does.
void adopt(const Receivers& receivers, bool is_sure, Config& config);

}  // namespace trainargs
