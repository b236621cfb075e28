#pragma once

#include "rules/code/module_subject.h"

namespace trainargs {

/// Where code that was written for `source` replaces a part of one of the library's models. Those
/// change in most releases, and no table has them.
[[nodiscard]] Findings find_patched_models(ModuleSubject& code, Release source);

}  // namespace trainargs
