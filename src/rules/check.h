#pragma once

#include <string>
#include <vector>

#include "project/configs/config.h"
#include "rules/subject.h"

namespace trainargs {

/// Every finding for one release.
[[nodiscard]] Diagnostics judge(const Config& config, const Sources& sources,
                                const Judging& judging);

struct CheckOptions {
  /// The versions that the run may meet.
  Stack stack{};
  std::vector<std::string> extra_fields{};  // sorted

  /// Of Transformers; empty if nothing says.
  [[nodiscard]] ReleaseSet releases() const { return stack[Library::transformers]; }
  [[nodiscard]] Judging judging(Release release) const {
    return {release, releases() != ReleaseSet::of(release), extra_fields, stack};
  }
};

/// The findings of one config. What all of the releases refuse is an error, and what some refuse is
/// a warning. If nothing names them, the newest and the one that fits the config best count.
[[nodiscard]] Diagnostics check(const Config& config, const Sources& sources,
                                const CheckOptions& options);

/// The findings of a text input, in the order of the text.
[[nodiscard]] Diagnostics check(const Input& input, const CheckOptions& options);

}  // namespace trainargs
