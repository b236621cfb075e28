// Feeds text to the reader of each kind of dependency file, and checks what must always hold.
#include <cstdint>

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
  using enum DependencyFile;
  for (const DependencyFile kind :
       {requirements, pyproject, setup_script, setup_config, conda_environment, lock}) {
    for (const Dependency& one : read_dependencies(kind, text).all) {
      check_span(one.span, text);
      require(!one.versions || is_in_order(*one.versions), "a range's intervals are in order");
    }
  }
}

}  // namespace
}  // namespace trainargs

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  trainargs::check_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
