// Whether a file that was edited reads as the edits meant it to.
#pragma once

#include <span>

#include "base/edit.h"

namespace trainargs {

/// Whether `after` is `before` with the edits made and nothing else changed. An edit that reaches
/// two places of the tree, as through a YAML alias, changes something else.
[[nodiscard]] bool reads_as_edited(const Value& before, const Value& after,
                                   std::span<const Edit> edits);

/// Whether some text in the tree refers to an edited key, as in "run-${warmup_ratio}".
[[nodiscard]] bool refers_to_edited_key(const Value& root, std::span<const Edit> edits);

}  // namespace trainargs
