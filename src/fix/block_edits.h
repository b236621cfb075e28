// The fewest edits that turn one block of FSDP keys into another.
#pragma once

#include <string>
#include <vector>

#include "base/edit.h"
#include "base/source.h"

namespace trainargs {

struct BlockEdits {
  std::vector<Edit> edits;
  std::string summary;  // "write version=2; remove use_orig_params"
};

/// With or without its prefix; null if the block has no such key.
[[nodiscard]] const Entry* find_fsdp_entry(const Mapping& block, std::string_view name);

/// `block` is a mapping. A key that stays keeps its place, its spelling and its comment.
[[nodiscard]] BlockEdits edits_between(const Value& block, const Mapping& after, Syntax syntax);

}  // namespace trainargs
