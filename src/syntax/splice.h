#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace trainargs {

/// Puts `text` in place of the bytes from `begin` to `end`.
struct Splice {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text{};
};
using Splices = std::vector<Splice>;

/// The same change, in rising order and without overlaps: where two overlap, the bytes go once.
[[nodiscard]] Splices in_order(Splices splices);

[[nodiscard]] std::string spliced(std::string_view text, Splices splices);

}  // namespace trainargs
