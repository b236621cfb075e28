// Decides which fixes hold, and makes them.
#pragma once

#include <functional>
#include <optional>

#include "fix/proof.h"

namespace trainargs {

/// Takes each fix that is harmful off its finding, and calls unsafe what cannot be proved safe.
void prove_fixes(const Input& input, Diagnostics& findings, const CheckOptions& options,
                 const Reread& reread);

struct Fixed {
  Input input;
  Diagnostics findings;  // what is left
  std::size_t count = 0;
};

/// Gives an input's findings, less the ignored ones, with their fixes proved.
using Examine = std::function<Diagnostics(const Input&)>;

/// Makes the fixes that are at least as good as `least`, and then those that they lead to. Nothing
/// if there are none.
[[nodiscard]] std::optional<Fixed> make_fixes(const Input& input, const Diagnostics& findings,
                                              Proven least, const CheckOptions& options,
                                              const Reread& reread, const Examine& examine);

}  // namespace trainargs
