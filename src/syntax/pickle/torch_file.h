#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/value.h"

namespace trainargs {

struct PickledObject {
  Value root;
  std::string class_name;
  std::vector<std::string> imports;  // every global that the pickle names
};

/// Reads a torch zip, a legacy torch file or a plain pickle. Throws ReadFailure.
[[nodiscard]] PickledObject read_torch_file(std::string_view bytes, Diagnostics& findings);

/// The everyday globals that such a file names, whatever it holds; each other one is a finding.
/// Throws ReadFailure.
[[nodiscard]] std::vector<std::string> torch_file_imports(std::string_view bytes,
                                                          Diagnostics& findings);

}  // namespace trainargs
