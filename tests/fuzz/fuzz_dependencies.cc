// Feeds text to the reader of each kind of dependency file, and checks what must always hold.
#include <cstdint>

#include "base/failure.h"
#include "base/utf8.h"
#include "claims.h"
#include "syntax/requirements/dependencies.h"

namespace trainargs {
namespace {

bool is_in_order(const VersionRange& range) {
  const VersionRange::Number* last = nullptr;
  for (const VersionRange::Interval& interval : range.intervals()) {
    if (interval.from >= interval.below || (last && *last >= interval.from)) return false;
    last = &interval.below;
  }
  return true;
}

void check_input(std::string_view text) {
  if (find_invalid_utf8(text) != std::string_view::npos) return;
  for (int kind = 0; kind <= static_cast<int>(DependencyFile::script_header); ++kind) {
    try {
      const Dependencies found = read_dependencies(static_cast<DependencyFile>(kind), text);
      for (const Dependency& one : found.all) {
        check_span(one.span, text);
        require(!one.versions || is_in_order(*one.versions), "a range's intervals are in order");
      }
      for (const Include& include : found.includes) check_span(include.span, text);
    } catch (const ReadFailure& failure) {
      check_span(failure.finding().span, text);
    }
  }
}

}  // namespace
}  // namespace trainargs

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  trainargs::check_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
