// A run on one release with nothing left to defaults, which is how runs are compared.
#pragma once

#include "base/text.h"
#include "catalog/stack.h"
#include "project/configs/config.h"

namespace trainargs {

struct CarriedRun {
  /// Each field as the constructor ends with it; then the class's own keys, and the settings that
  /// the release has no place for.
  Value settings = Mapping();
  Mapping machine_state{};  // with dotted keys
  NameSet minimal_keys{};   // those that `migrate` would write
  NameSet omitted_keys{};   // those of the input that it would not
};

/// What a CarriedRun has beside its settings. Each costs about as much as they do.
struct CarryExtras {
  bool machine_state = false;
  bool keys = false;
};

/// `to` must have a release of Transformers. `from` is the stack of a config that names none.
[[nodiscard]] CarriedRun carry(const Config& config, const Stack& to, const Stack& from,
                               CarryExtras extras);

}  // namespace trainargs
