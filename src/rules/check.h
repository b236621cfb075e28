#pragma once

#include <string>
#include <vector>

#include "model/reading.h"
#include "project/configs/config.h"
#include "rules/judging.h"

namespace trainargs {

/// Every finding for one release.
[[nodiscard]] Diagnostics judge(const Config& config, const Sources& sources,
                                const Judging& judging);

struct CheckOptions {
  /// The versions that the run may meet.
  Stack stack{};
  std::vector<std::string> extra_fields{};  // sorted
  /// The user has asked for these versions, so a fix may turn a new name into an old one.
  bool has_target = false;

  /// Of Transformers; empty if nothing says.
  [[nodiscard]] ReleaseSet releases() const { return stack[Library::transformers]; }
  [[nodiscard]] Judging judging(Release release) const {
    return {release, releases() != ReleaseSet::of(release), extra_fields, stack, has_target};
  }
};

/// A setting that is newer than some of the stack's versions.
struct Need {
  Library library;
  Release oldest;  // that takes it
  std::string key;
  Span span;
  /// No version of the stack takes it, and its finding stands. Otherwise this is all that is said.
  bool is_unmet = false;
  bool is_guessed = false;  // as the finding's claim
};
using Needs = std::vector<Need>;

/// The findings of one config. If nothing names the releases, the newest and the one that fits the
/// config best count.
[[nodiscard]] Diagnostics check(const Config& config, const Sources& sources,
                                const CheckOptions& options);

/// The findings of a text input, in the order of the text. A caller that passes `needs` reports
/// them at the pin, and gets no warning for each key that a range merely reaches below.
[[nodiscard]] Diagnostics check(const Input& input, const CheckOptions& options,
                                Needs* needs = nullptr);

}  // namespace trainargs
