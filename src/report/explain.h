#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace trainargs {

/// What a rule, a field, or a key of FSDP or DeepSpeed means; empty for any other name.
[[nodiscard]] std::string explain(std::string_view name);

[[nodiscard]] std::vector<std::string_view> explainable_names();

}  // namespace trainargs
