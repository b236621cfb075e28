#pragma once

#include <string_view>

#include "base/value.h"

namespace trainargs {

/// What PyYAML makes of unquoted text (YAML 1.1): `no` is false, `010` is 8, `1e-5` a string.
[[nodiscard]] Value resolve_plain_scalar(std::string_view text);

/// A float in a spelling that PyYAML reads as one: "7e-6" becomes "7.0e-6".
[[nodiscard]] std::string yaml_float_text(std::string_view number);

}  // namespace trainargs
