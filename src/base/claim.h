// What a finding says of a run. Its severity follows from this alone (rules/grader.h).
#pragma once

#include <cstdint>

#include "base/release_set.h"

namespace trainargs {

enum class Library : std::uint8_t;  // catalog/library_tables.h

enum class Effect : std::uint8_t {
  note,
  advice,
  lost_setting,  // the run starts, and does not do what the setting says
  crash,
};

struct Claim {
  Effect effect = Effect::note;
  Library library{};  // whose versions decide it; by default Transformers
  /// Those on which it is known to hold. Both sets are empty if no version matters.
  ReleaseSet versions{};
  ReleaseSet possible{};    // those against which it was graded
  bool is_guessed = false;  // something that it rests on is a guess

  [[nodiscard]] constexpr bool is_failure() const { return effect >= Effect::lost_setting; }
  [[nodiscard]] constexpr bool holds_throughout() const { return (possible - versions).empty(); }
};

}  // namespace trainargs
