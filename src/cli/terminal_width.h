#pragma once

#include <cstddef>

namespace trainargs {

/// The columns of the terminal that standard output goes to; 0 if it goes to none.
[[nodiscard]] std::size_t terminal_width();

}  // namespace trainargs
