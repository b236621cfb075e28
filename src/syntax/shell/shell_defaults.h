// Expansions with a default: `${NAME:-text}`, `${NAME-text}`, `${NAME:=text}`, `${NAME=text}`.
#pragma once

#include <optional>
#include <string_view>

#include "syntax/shell/shell.h"

namespace trainargs {

struct DefaultedName {
  std::string_view name;
  bool replaces_empty;  // the default also stands in for a variable that is set, but empty
  bool assigns;         // the variable keeps the default
  std::string_view rest;
};

/// For the text after "${"; nothing if it is no expansion of this kind.
[[nodiscard]] std::optional<DefaultedName> defaulted_name(std::string_view text);

/// The word as it is if the environment sets none of its variables. It stays unknown unless every
/// unknown part has a literal default. `script` is the text into which its offsets point.
[[nodiscard]] Word with_defaults(const Word& word, std::string_view script);

}  // namespace trainargs
