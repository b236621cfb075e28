// Most rules judge one release of Transformers. This finds the releases that are worth judging, and
// on which of them each finding holds.
#pragma once

#include <vector>

#include "rules/check.h"
#include "rules/predict.h"

namespace trainargs {

/// `allowed` are the versions that the file's code allows, of the libraries that it says anything
/// of.
[[nodiscard]] std::vector<Finding> predict_across_releases(const Config& config,
                                                           const Sources& sources,
                                                           const CheckOptions& options,
                                                           const Stack& allowed);

}  // namespace trainargs
