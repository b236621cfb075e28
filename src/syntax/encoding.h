#pragma once

#include <string>
#include <string_view>

#include "base/source.h"

namespace trainargs {

/// By the byte order mark.
[[nodiscard]] Encoding encoding_of(std::string_view bytes);

/// Fills the source's text and encoding from UTF-8, or from what a byte order mark names. Throws
/// ReadFailure for anything else, with the text filled in far enough to show the place.
void decode_text(std::string_view bytes, Source& source, std::uint8_t source_index);

/// The inverse of decode_text.
[[nodiscard]] std::string encode_text(std::string_view text, const Encoding& encoding);

}  // namespace trainargs
