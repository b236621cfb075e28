#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/value.h"

namespace trainargs {

struct YamlDocument {
  Value root;
  std::string class_name;  // from a !!python/object tag on the root
};

/// Reads one document of valid UTF-8 as PyYAML does. Throws ReadFailure.
[[nodiscard]] YamlDocument read_yaml(std::string_view text, std::uint8_t source,
                                     Diagnostics& findings);

}  // namespace trainargs
