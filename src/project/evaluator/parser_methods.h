// The methods by which an HfArgumentParser or a TrlParser fills its dataclasses.
#pragma once

#include <array>
#include <string_view>

#include "base/text.h"

namespace trainargs::python {

[[nodiscard]] inline bool is_dataclass_parser(std::string_view symbol) {
  return (symbol.starts_with("transformers.") && symbol.ends_with(".HfArgumentParser")) ||
         (symbol.starts_with("trl.") && symbol.ends_with(".TrlParser"));
}

inline constexpr std::array<std::string_view, 2> kFlagMethods{"parse_args_into_dataclasses",
                                                              "parse_args_and_config"};
inline constexpr std::array<std::string_view, 3> kFileMethods{"parse_json_file", "parse_yaml_file",
                                                              "parse_dict"};

[[nodiscard]] inline bool fills_from_flags(std::string_view method) {
  return among(kFlagMethods, method);
}

[[nodiscard]] inline bool fills_from_file(std::string_view method) {
  return among(kFileMethods, method);
}

}  // namespace trainargs::python
