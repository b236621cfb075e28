// The methods by which an HfArgumentParser or a TrlParser fills its dataclasses.
#pragma once

#include <string_view>

#include "base/text.h"

namespace trainargs::python {

[[nodiscard]] inline bool fills_from_flags(std::string_view method) {
  return among({"parse_args_into_dataclasses", "parse_args_and_config"}, method);
}

[[nodiscard]] inline bool fills_from_file(std::string_view method) {
  return among({"parse_json_file", "parse_yaml_file", "parse_dict"}, method);
}

}  // namespace trainargs::python
