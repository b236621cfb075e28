// The integer arithmetic with which scripts work out process counts and batch sizes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "syntax/shell/shell_variables.h"

namespace trainargs {

/// The value of `$((...))` or `$(expr ...)`, given whole. Nothing unless it has only known numbers,
/// parentheses and + - * / %.
[[nodiscard]] std::optional<std::int64_t> arithmetic_value(std::string_view expansion,
                                                           const ShellVariables& variables);

}  // namespace trainargs
