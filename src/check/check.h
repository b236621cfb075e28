#pragma once

#include <optional>
#include <span>
#include <string>

#include "check/subject.h"
#include "run/config.h"

namespace trainargs {

/// Every finding for one release.
[[nodiscard]] Diagnostics judge(const Config& config, const Sources& sources,
                                const Judging& judging);

struct CheckOptions {
  std::optional<Release> target;
  std::vector<std::string> extra_fields;
};

/// The findings of a text input, in the order of the text. Without a target, a config that some
/// release runs as written has no errors, and what the newest release rejects is a warning.
[[nodiscard]] Diagnostics check(const Input& input, const CheckOptions& options);

}  // namespace trainargs
