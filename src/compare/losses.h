// What would be lost with a pickle. It goes by the two files alone, and by nothing that `migrate`
// did or said.
#pragma once

#include <string>
#include <vector>

#include "project/configs/config.h"

namespace trainargs {

/// A clause for each way in which `stored`, a JSON file with its origin as `load` reads them, is no
/// full record of the pickle. Secrets and machine state do not count.
[[nodiscard]] std::vector<std::string> losses(const Config& pickle, const Config& stored);

}  // namespace trainargs
