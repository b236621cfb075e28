// How a fuzz target says what must always hold.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/value.h"

namespace trainargs {

inline void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", claim);
  std::abort();
}

inline void check_span(const Span& span, std::string_view text) {
  require(span.begin <= span.end && span.end <= text.size(), "a span lies within the text");
}

}  // namespace trainargs
