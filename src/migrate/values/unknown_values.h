// Values that only the running job knows, and values that JSON cannot hold.
#pragma once

#include "migrate/draft.h"

namespace trainargs {

/// The value without what JSON cannot hold, each omission reported; null if nothing is left.
[[nodiscard]] const Value* expressible(Draft& draft, const Entry& entry);

/// For a key whose value, written as `text`, is filled in when the job runs.
void report_unknown_value(Draft& draft, std::string_view key, const Span& span,
                          std::string_view text);

/// The first unknown in a value that holds one.
[[nodiscard]] const Unknown& first_unknown(const Value& value);

}  // namespace trainargs
