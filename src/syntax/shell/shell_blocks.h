// Where the branches, loops, functions and subshells of a script begin and end.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace trainargs {

struct BlockEdge {
  enum class Kind : std::uint8_t {
    branch,    // begins what may not run, or run elsewhere: a branch, a loop, a quoted script
    function,  // begins what runs later
    subshell,  // begins what leaves no trace
    end,
  };
  Kind kind;
  std::size_t offset;
};

/// In the order of the text, as far as it parses. Each `end` closes the innermost open block.
[[nodiscard]] std::vector<BlockEdge> block_edges(std::string_view script, std::size_t offset);

}  // namespace trainargs
