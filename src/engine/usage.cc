#include "engine/usage.h"

#include "value/text.h"

namespace trainargs {

void refuse_name(std::string_view what, std::string_view name,
                 std::span<const std::string_view> names) {
  const std::string_view meant = nearest(name, names);
  throw UsageError(concat("unknown ", what, " `", name, "`",
                          meant.empty() ? "" : concat("; did you mean `", meant, "`?")));
}

Stack stack_argument(std::string_view text, std::vector<std::string>& warnings) {
  const ParsedStack parsed = parse_stack(text);
  if (!parsed.fault.empty()) throw UsageError(parsed.fault);
  for (const Library library : parsed.beyond_catalog) {
    warnings.push_back(concat("warning[unknown-release]: the ", info(library).title, " of `", text,
                              "` is newer than the catalog, and is treated as ",
                              info(library, newest(library)).last));
  }
  return parsed.stack;
}

Rule rule_argument(std::string_view name) {
  if (const std::optional<Rule> rule = find_rule(name)) return *rule;
  std::vector<std::string_view> names;
  for (const RuleInfo& rule : kRules) names.push_back(rule.name);
  refuse_name("rule", name, names);
}

}  // namespace trainargs
