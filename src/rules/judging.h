#pragma once

#include <span>
#include <string>

#include "catalog/stack.h"

namespace trainargs {

/// What one pass of the rules judges by.
struct Judging {
  Release release;
  bool release_is_guess = false;  // nobody named just this one, so advice for it alone is noise
  std::span<const std::string> extra_fields{};  // sorted
  Stack stack{};                                // for the other libraries, and for trainers
  bool has_target = false;                      // as CheckOptions has it
};

}  // namespace trainargs
