// Feeds bytes to the readers of Git's index and of a .gitignore.
#include <algorithm>
#include <cstdint>

#include "claims.h"
#include "syntax/git/ignore_rules.h"
#include "syntax/git/tracked_files.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  trainargs::require(std::ranges::is_sorted(trainargs::tracked_files(bytes)),
                     "the paths are sorted");
  trainargs::IgnoreRules rules;
  rules.add(bytes);
  static_cast<void>(rules.ignores("out/run-1/aaaaaaaaaaaaaaaa.json", size % 2 == 0));
  return 0;
}
