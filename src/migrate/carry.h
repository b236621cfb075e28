// A run on one release with nothing left to defaults, which is how runs are compared.
#pragma once

#include <optional>

#include "catalog/releases.h"
#include "run/config.h"
#include "value/text.h"

namespace trainargs {

struct CarriedRun {
  /// Each field as the constructor ends with it; then the class's own keys, and the settings that
  /// the release has no place for.
  Value settings = Mapping();
  Mapping machine_state{};  // with dotted keys
  NameSet minimal_keys{};   // those that `migrate` would write
  NameSet omitted_keys{};   // those of the input that it would not
};

/// `from` is the release of a config that names none.
[[nodiscard]] CarriedRun carry(const Config& config, Release release, std::optional<Release> from);

}  // namespace trainargs
