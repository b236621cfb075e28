#pragma once

#include <span>

#include "base/diagnostic.h"
#include "base/source.h"

namespace trainargs {

/// Removes the findings of `ignored` rules, and those on a line of YAML that ends in
/// `# trainargs: ignore` or `# trainargs: ignore[rule, rule]`. In a script, where a comment cannot
/// follow a backslash, the comment stands on the line before the command.
void suppress(Diagnostics& findings, std::span<const Rule> ignored, const Sources& sources);

}  // namespace trainargs
