#pragma once

#include <span>
#include <string>

#include "catalog/releases.h"
#include "project/configs/config.h"

namespace trainargs {

/// Whether the release's constructor and FSDP end alike for two configs of one dialect. Keys that
/// are no Trainer fields are not compared.
[[nodiscard]] bool is_same_run(const Config& left, const Config& right, Release release,
                               std::span<const std::string> extra_fields);

/// Whether every release reads each key of the two alike, as with 1e-5 and 1.0e-5. It is a short
/// cut: two configs that fail this may still give the same run.
[[nodiscard]] bool differ_only_in_spelling(const Config& left, const Config& right);

}  // namespace trainargs
