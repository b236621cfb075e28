// Where the parts of a notebook's code come from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace trainargs {

struct Cell {
  std::uint32_t number = 0;  // from 1, among the cells of every type
  std::uint32_t begin = 0;   // in the code
  std::uint32_t end = 0;
  // Of its "source" in the JSON:
  std::uint32_t json_begin = 0;
  std::uint32_t json_end = 0;
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
};

/// The cell that holds an offset of the code; null if there are no cells.
[[nodiscard]] inline const Cell* cell_at(std::span<const Cell> cells, std::size_t offset) {
  const auto after = std::ranges::upper_bound(cells, offset, {}, &Cell::begin);
  return after == cells.begin() ? nullptr : &*(after - 1);
}

}  // namespace trainargs
