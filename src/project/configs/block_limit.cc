#include "project/configs/block_limit.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace trainargs {
namespace {

/// A block may be JSON in a string, where each key has its colon.
std::size_t most_keys_in(const Value& block) {
  return block.mapping() ? block.mapping()->size()
                         : static_cast<std::size_t>(std::ranges::count(block.text(), ':'));
}

}  // namespace

bool blocks_fit_limit(const Value& root, bool root_is_block, Diagnostics& findings) {
  bool fit = true;
  const auto test = [&](const Value* block, std::string_view name) {
    if (!block || most_keys_in(*block) <= limits::kBlockKeys) return;
    findings
        .error(Rule::limit_exceeded, {}, block->span(),
               concat("the number of keys in ", name, " is over the limit of ",
                      std::to_string(limits::kBlockKeys)))
        .with_help("a real one has a few dozen at most");
    fit = false;
  };
  test(root_is_block ? &root : nullptr, "the FSDP config");
  test(root.find("fsdp_config"), "`fsdp_config`");
  test(root.find("accelerator_config"), "`accelerator_config`");
  return fit;
}

}  // namespace trainargs
