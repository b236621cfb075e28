// What every rule looks at.
#pragma once

#include <span>
#include <string>

#include "run/reading.h"

namespace trainargs {

struct Judging {
  Release release;
  bool release_is_guess = false;                // nobody named it, so a fix must not depend on it
  std::span<const std::string> extra_fields{};  // sorted
};

/// A reading, with what a finding needs besides.
class Subject : public Reading {
 public:
  Subject(const Config& config, const Sources& sources, const Judging& judging)
      : Reading(config, judging.release, judging.extra_fields),
        sources_(sources),
        release_is_guess_(judging.release_is_guess) {}

  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] bool release_is_guess() const { return release_is_guess_; }

 private:
  const Sources& sources_;
  bool release_is_guess_;
};

}  // namespace trainargs
