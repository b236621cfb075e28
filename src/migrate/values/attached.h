// Attributes that a script set on the arguments. The constructor would refuse them, so the origin
// file keeps them.
#pragma once

#include "migrate/draft.h"

namespace trainargs {

/// Whether the class's constructor would refuse the attribute.
[[nodiscard]] bool is_attached(const Draft& draft, const Entry& entry);

/// Keeps `value`, which is what JSON can hold of the entry's, or reports why that cannot be.
void attach(Draft& draft, const Entry& entry, const Value& value);

/// Whether the snapshot's class is a stock one that may have fields which the catalog lacks.
[[nodiscard]] bool may_be_newer_than_catalog(const Draft& draft);

}  // namespace trainargs
