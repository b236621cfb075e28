// The two text encodings of pickle protocol 0.
#pragma once

#include <string>
#include <string_view>

namespace trainargs::pickle {

/// Python's raw-unicode-escape: Latin-1, with \uXXXX and \UXXXXXXXX.
[[nodiscard]] std::string decode_raw_unicode(std::string_view line);

/// The repr of a Python 2 string, quotes included.
[[nodiscard]] std::string decode_quoted_bytes(std::string_view line);

}  // namespace trainargs::pickle
