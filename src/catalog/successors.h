// What took the place of a name, where the packages do not show it: schemas/successors.json.
#pragma once

#include "catalog/api.h"

namespace trainargs {

struct Successor {
  std::string_view name;      // a path to import, or "transformers.Trainer.tokenizer"
  std::string_view to;        // a path, or another member of the class
  std::string_view keywords;  // that a call needs for the old defaults: "eps=1e-6 weight_decay=0.0"
  std::string_view value;     // that an attribute would always have by now
  std::string_view caveat;    // how the successor trains otherwise
  std::string_view help;
  bool is_idle;  // a call of it does nothing for the training
};

/// A keyword that a model's `from_pretrained` no longer takes.
struct LoadingKeyword {
  std::string_view name;
  ReleaseSet releases;
  std::string_view to;
  ReleaseSet taking_successor;
  std::string_view value;  // of the successor, if the old keyword was a switch
};

extern const std::span<const Successor> kSuccessors;  // sorted by name
extern const std::span<const LoadingKeyword> kLoadingKeywords;

[[nodiscard]] const Successor* find_successor(std::string_view name);

}  // namespace trainargs
