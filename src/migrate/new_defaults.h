// Defaults that differ between source and target, where the source's are not written out.
#pragma once

#include "migrate/draft.h"

namespace trainargs {

/// For a key that takes the target's default under --new-defaults.
void report_new_default(Draft& draft, std::string_view key, const Value& before,
                        const Value& after);

/// For a source that is a guess.
void name_changed_defaults(Draft& draft);

}  // namespace trainargs
