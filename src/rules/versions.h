// The versions of a library that a run may meet.
#pragma once

#include <optional>

#include "catalog/stack.h"
#include "rules/prediction.h"

namespace trainargs {

/// Whether a pin or the target narrows the library's versions.
[[nodiscard]] inline bool is_stated(const Stack& stack, Library library) {
  return stack.has(library) && stack[library] != all_versions(library);
}

struct Versions {
  Versions(Library of, ReleaseSet may_meet, bool stated)
      : library(of),
        are_stated(stated),
        possible(may_meet),
        expected(stated || may_meet.empty() ? may_meet : ReleaseSet::of(may_meet.last())) {}
  Versions(Library of, const Stack& stack)
      : Versions(of, stack.possible(of), is_stated(stack, of)) {}

  Library library;
  bool are_stated;
  ReleaseSet possible;
  ReleaseSet expected;  // whose refusal is worth a word: all that are stated, or else the newest

  /// `what` happens on all versions but those `taking` the setting.
  [[nodiscard]] Prediction unless(ReleaseSet taking, const Prediction& what = kCrash) const {
    return what.on(library, all_versions(library) - taking, possible);
  }
  /// A crash on the versions `refusing`; nothing if none of them is expected.
  [[nodiscard]] std::optional<Prediction> refusal(ReleaseSet refusing) const {
    if ((expected & refusing).empty()) return std::nullopt;
    return kCrash.on(library, refusing, possible);
  }
};

}  // namespace trainargs
