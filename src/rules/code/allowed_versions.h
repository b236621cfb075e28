// What a Python file shows of the versions that it runs on.
#pragma once

#include "rules/check.h"

namespace trainargs {

/// The versions that have each class and keyword which the file uses without a guard. One that the
/// stack's newest version lacks is a finding, and no evidence. A library that the file says nothing
/// of is left out.
[[nodiscard]] Stack versions_allowed_by_code(const Input& input, const CheckOptions& options);

}  // namespace trainargs
