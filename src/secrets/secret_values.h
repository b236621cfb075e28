// Tells a secret from the other things that stand under a secret's name.
#pragma once

#include <string_view>

namespace trainargs {

/// Text that stands for a secret and is none: `$HF_TOKEN`, `<token>`, `YOUR_TOKEN`, `xxx`, or the
/// path of the file that holds it.
[[nodiscard]] bool is_placeholder(std::string_view text);

/// Unlike a word or an expression, it has digits, or capitals amid small letters.
[[nodiscard]] bool looks_drawn(std::string_view value);

/// Stricter: part of it is a long jumble that nobody would choose as a name.
[[nodiscard]] bool looks_random(std::string_view value);

}  // namespace trainargs
