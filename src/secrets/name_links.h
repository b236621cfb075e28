// What stands between a name and its value, in code, configs and commands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "secrets/quoted_text.h"

namespace trainargs {

struct NameLink {
  enum class Kind : std::uint8_t {
    none,
    blank,       // --name x
    equals,      // name=x, ${name:-x}
    colon,       // name: x, name = x
    expression,  // name: str = x, ["--name", x], and the whole call of getenv("name", x)
  };
  Kind kind = Kind::none;
  std::size_t value = 0;  // where it begins
};

/// A character of a key, a variable or a flag.
[[nodiscard]] bool is_name_character(char c);

/// What stands before `at` on its line, cut short so that the scan of one long line is linear.
[[nodiscard]] std::string_view line_before(std::string_view text, std::size_t at);

[[nodiscard]] NameLink link_after(std::string_view text, TextRange name, bool is_code);

}  // namespace trainargs
