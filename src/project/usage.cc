#include "project/usage.h"

#include "base/text.h"

namespace trainargs {

void refuse_name(std::string_view what, std::string_view name,
                 std::span<const std::string_view> names) {
  const std::string_view meant = nearest(name, names);
  throw UsageError(concat("unknown ", what, " `", name, "`",
                          meant.empty() ? "" : concat("; did you mean `", meant, "`?")));
}

Rule rule_argument(std::string_view name) {
  if (const std::optional<Rule> rule = find_rule(name)) return *rule;
  std::vector<std::string_view> names;
  for (const RuleInfo& rule : kRules) names.push_back(rule.name);
  refuse_name("rule", name, names);
}

}  // namespace trainargs
