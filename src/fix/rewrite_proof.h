// Proves fixes that rewrite Python, by making them on an overlay and reading the project again.
#pragma once

#include "fix/change_set.h"
#include "fix/trial.h"
#include "rules/examiner.h"

namespace trainargs {

[[nodiscard]] inline bool is_rewrite(const Diagnostic& finding) {
  return !finding.fix.empty() && finding.fix[0].kind == Edit::Kind::rewrite;
}

/// Findings may share one fix, which is then made once.
[[nodiscard]] ChangeSet rewrites_of(Fixes fixes, const Opened& file, Index& index);

/// Those of the fixes that touch no text of an earlier one.
[[nodiscard]] std::vector<const Diagnostic*> without_collisions(Fixes fixes);

/// Whether every file still parses, the findings are cured, and no failure is new. Their rules have
/// said on which versions they hold.
[[nodiscard]] bool rewrites_hold(Fixes fixes, const Opened& file);

}  // namespace trainargs
