// Tells code that is ready for a call to fail, or that makes it only on some versions.
#pragma once

#include "project/evaluator/program.h"
#include "project/evaluator/scopes.h"
#include "syntax/python/shapes.h"

namespace trainargs::python {

/// Whether the expression asks, even through a variable or a function, which version of a library
/// is installed or what a class takes.
[[nodiscard]] bool probes_version(const Tree& tree, const Scopes& scopes, NodeId test);

/// `require_version("trl<=0.9.6")`, alone or in a `try`: what follows is for an old version.
[[nodiscard]] bool caps_version(const Tree& tree, NodeId statement);

/// For the body of a `try` with these handlers.
[[nodiscard]] Guard guard_of_handlers(const Tree& tree, NodeId handlers);

/// Whether a `try` with these handlers goes on after an import has failed.
[[nodiscard]] bool survives_failed_import(const Tree& tree, NodeId handlers);

/// `pytest.raises(...)`, `self.assertRaises(...)`, `suppress(...)` or `mark.xfail`.
[[nodiscard]] bool expects_failure(const Tree& tree, NodeId expression);

/// Whether the block's last statement returns, raises, exits or skips a test.
[[nodiscard]] bool leaves(const Tree& tree, NodeId block);

}  // namespace trainargs::python
