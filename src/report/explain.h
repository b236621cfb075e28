#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace trainargs {

/// What a rule, a field or an FSDP key means; empty for any other name.
[[nodiscard]] std::string explain(std::string_view name);

[[nodiscard]] std::vector<std::string_view> explainable_names();

}  // namespace trainargs
