// Names that a user gives on the command line or in .trainargs.yaml.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/rules.h"

namespace trainargs {

/// The request itself is faulty, so nothing can be done.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws UsageError, with the nearest of `names` if one is near.
[[noreturn]] void refuse_name(std::string_view what, std::string_view name,
                              std::span<const std::string_view> names);

/// Throws UsageError.
[[nodiscard]] Rule rule_argument(std::string_view name);

}  // namespace trainargs
