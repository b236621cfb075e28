// Looks into the links that a finding rests on, and has the grader make a severity of its claim.
#pragma once

#include "catalog/stack.h"
#include "project/configs/config.h"
#include "rules/findings.h"

namespace trainargs {

/// What is known around the findings. Nothing speaks against them where a member is null.
struct Circumstances {
  const Config* config = nullptr;
  const Sources* sources = nullptr;
  const Stack* allowed = nullptr;  // the versions that the file's code allows
};

[[nodiscard]] Diagnostic weigh(Finding finding, const Circumstances& around);
[[nodiscard]] Diagnostics weigh(const Findings& findings, const Circumstances& around = {});

}  // namespace trainargs
