#pragma once

#include <cstddef>
#include <string_view>

namespace trainargs {

/// The offset that a search of text gives when it finds nothing.
inline constexpr std::size_t kNone = std::string_view::npos;

}  // namespace trainargs
