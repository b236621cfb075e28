// A command line has no types, and YAML's depend on who reads it. For a field of Transformers the
// catalog knows what is meant; this is for all other keys.
#pragma once

#include <optional>

#include "migrate/draft.h"

namespace trainargs {

/// The value as the key's owner gets it; nothing if that is the value itself.
[[nodiscard]] std::optional<Value> in_own_type(Draft& draft, std::string_view key,
                                               const Value& value);

/// For comparing a flag's text with the value that a run stored: the number that it spells, unless
/// other text, such as "1.10", would be taken for the same.
[[nodiscard]] Value as_compared(const Value& value);

}  // namespace trainargs
