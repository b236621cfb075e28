#pragma once

#include <string_view>

#include "base/diagnostic.h"
#include "base/value.h"

namespace trainargs {

/// Reads valid UTF-8 as Python's json module does. A list or mapping under the top-level key
/// `emptied` loses its contents. Throws ReadFailure.
[[nodiscard]] Value read_json(std::string_view text, std::uint8_t source, Diagnostics& findings,
                              std::string_view emptied = {});

/// Reads JSON that stood inside a string. Every value gets that string's position.
[[nodiscard]] Value read_inner_json(std::string_view text, const Span& where = {});

}  // namespace trainargs
