#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/value.h"

namespace trainargs {

struct YamlDocument {
  Value root;
  std::string class_name;  // from a !!python/object tag on the root
  /// Where the second of several documents starts. The root is then a list of them all.
  Span second_document{};
};

/// Reads valid UTF-8 as PyYAML does. Throws ReadFailure.
[[nodiscard]] YamlDocument read_yaml(std::string_view text, std::uint8_t source,
                                     Diagnostics& findings);

}  // namespace trainargs
