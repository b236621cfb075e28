// The code blocks of a Markdown page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/shell/shell.h"

namespace trainargs {

struct CodeBlock {
  enum class Language : std::uint8_t { shell, python };
  Language language;
  std::size_t begin;  // of its first line of code, in the page
  std::size_t end;
};

/// The fenced blocks of shell and Python. One that names no language counts as shell.
[[nodiscard]] std::vector<CodeBlock> code_blocks(std::string_view page);

/// The commands of the page's shell blocks. Prompts are skipped, a placeholder such as `<folder>`
/// or `YOUR_SEED` is an unknown value, and a block that does not parse has none.
[[nodiscard]] std::vector<Command> commands_in_page(std::string_view page, std::uint8_t source);

}  // namespace trainargs
