// IPython's additions to Python.
#pragma once

#include <string_view>
#include <vector>

#include "syntax/shell/shell.h"

namespace trainargs::python {

struct CellBody {
  enum class Language : std::uint8_t { python, shell, other };
  Language language;
  Span span;
  std::string_view file{};  // that `%%writefile` makes of it
};

/// What follows a cell's `%%magic`, or the whole cell.
[[nodiscard]] CellBody body_of(std::string_view code, const Span& cell);

/// The commands of a `!command`, `%pip`, `%run` or the body of a `%%bash` cell, with spans in the
/// code. None if the text is no shell, or does not parse.
[[nodiscard]] std::vector<Command> commands_of(std::string_view code, const Span& span);

/// The words of `pip install ...` that are not options; none for another command.
[[nodiscard]] std::vector<Word> installed_by(const Command& command);

}  // namespace trainargs::python
