// Decides which fixes of one file hold, and makes a change set of them.
#pragma once

#include <map>
#include <vector>

#include "fix/change_set.h"
#include "fix/proof.h"
#include "fix/readers.h"
#include "fix/scope.h"
#include "rules/examiner.h"

namespace trainargs {

class Fixer {
 public:
  /// A rewrite reads the project again, so it is proved only if it may be made.
  Fixer(Examiner& examiner, const Opened& file, const FixScope& scope, bool is_fixing)
      : examiner_(examiner), file_(file), scope_(scope), is_fixing_(is_fixing) {}

  /// Takes each fix that is harmful off its finding, and calls unsafe what cannot be proved safe.
  /// The help says why.
  void prove(Diagnostics& findings);
  /// After `prove`: the fixes that are at least as good as `least`, as far as they hold together.
  [[nodiscard]] ChangeSet choose(const Diagnostics& findings, Proven least);

 private:
  void keep_within_scope(Diagnostic& finding);
  void prove_rewrite(Diagnostic& finding);
  void bring_readers_along(Diagnostic& finding, ReaderSearch& search);
  [[nodiscard]] Prover prover();

  Examiner& examiner_;
  const Opened& file_;
  const FixScope& scope_;
  bool is_fixing_;
  std::map<const Diagnostic*, std::vector<Reader>> renamed_elsewhere_;
};

}  // namespace trainargs
