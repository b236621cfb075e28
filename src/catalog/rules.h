#pragma once

#include <optional>
#include <string_view>

#include "catalog/tables.h"
#include "rule_ids.h"

namespace trainargs {

[[nodiscard]] inline const RuleInfo& info(Rule rule) {
  return kRules[static_cast<std::size_t>(rule)];
}
[[nodiscard]] inline std::string_view name_of(Rule rule) { return info(rule).name; }

[[nodiscard]] inline std::optional<Rule> find_rule(std::string_view name) {
  for (std::size_t i = 0; i < kRules.size(); ++i) {
    if (kRules[i].name == name) return static_cast<Rule>(i);
  }
  return std::nullopt;
}

}  // namespace trainargs
