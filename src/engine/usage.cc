#include "engine/usage.h"

#include "catalog/releases.h"
#include "value/text.h"

namespace trainargs {

void refuse_name(std::string_view what, std::string_view name,
                 std::span<const std::string_view> names) {
  const std::string_view meant = nearest(name, names);
  throw UsageError(concat("unknown ", what, " `", name, "`",
                          meant.empty() ? "" : concat("; did you mean `", meant, "`?")));
}

Release release_argument(std::string_view text, std::vector<std::string>& warnings) {
  const std::optional<NamedRelease> named = parse_release(text);
  if (!named) {
    throw UsageError(concat("`", text,
                            "` is no release of Transformers that we know: give one from ",
                            describe(all_releases()), ", or latest"));
  }
  if (named->beyond_catalog) {
    warnings.push_back(concat("warning[unknown-release]: ", text,
                              " is newer than the catalog, and is treated as ", name_of(kLatest)));
  }
  return named->release;
}

Rule rule_argument(std::string_view name) {
  if (const std::optional<Rule> rule = find_rule(name)) return *rule;
  std::vector<std::string_view> names;
  for (const RuleInfo& rule : kRules) names.push_back(rule.name);
  refuse_name("rule", name, names);
}

}  // namespace trainargs
