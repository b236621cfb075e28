// The formats of `diff`.
#pragma once

#include "engine/diff.h"
#include "report/style.h"
#include "report/table.h"

namespace trainargs {

/// Text on more than two runs is fitted to `width`, unless the style is verbose.
void write_comparison(const ComparedRuns& runs, const Style& style, std::size_t width,
                      const Output& output);

}  // namespace trainargs
