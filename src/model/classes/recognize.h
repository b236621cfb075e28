// Which known class a config is for, and which of its keys that class answers for.
#pragma once

#include <optional>

#include "model/classes/subclass.h"
#include "project/configs/config.h"

namespace trainargs {

struct Recognized {
  Subclass subclass;
  /// If not, the class is only likely: the script may have dataclasses of its own.
  bool is_certain;
};

/// By the class that the config names, or else by its keys and the libraries that the stack names.
[[nodiscard]] std::optional<Recognized> recognize(const Config& config, const Stack& stack);

/// The one class of which a dump, which names none, has just the fields; null if there is none.
[[nodiscard]] const ClassInfo* class_of_dump(const Config& dump);

/// Whether the entry, though named as a field of Transformers, is read in the class's own way.
[[nodiscard]] bool is_taken_over(const Subclass& subclass, const Entry& entry, Release release);

}  // namespace trainargs
