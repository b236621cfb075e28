#include "project/rule_choice.h"

#include <algorithm>
#include <array>

#include "catalog/rules.h"

namespace trainargs {
namespace {

constexpr std::array kUnexamined{Rule::unreadable_file, Rule::lfs_pointer,    Rule::empty_file,
                                 Rule::truncated_file,  Rule::corrupt_file,   Rule::model_weights,
                                 Rule::syntax_error,    Rule::limit_exceeded, Rule::unknown_format,
                                 Rule::write_failed,    Rule::unread_file};

/// After these, all that the file holds has still been searched for secrets.
constexpr std::array kSearchedAnyway{Rule::empty_file, Rule::syntax_error};

template <typename Rules>
bool lists(const Rules& rules, Rule rule) {
  return std::ranges::find(rules, rule) != rules.end();
}

}  // namespace

RuleChoice RuleChoice::over(const RuleChoice& project) const {
  RuleChoice both = *this;
  if (selected.empty()) both.selected = project.selected;
  for (const Rule rule : project.ignored) {
    if (!lists(selected, rule) && !lists(errors, rule)) both.ignored.push_back(rule);
  }
  for (const Rule rule : project.errors) {
    if (selected.empty() || lists(selected, rule)) both.errors.push_back(rule);
  }
  return both;
}

std::vector<Rule> RuleChoice::left_out() const {
  std::vector<Rule> rules = ignored;
  if (selected.empty()) return rules;
  for (std::size_t index = 0; index < kRules.size(); ++index) {
    const auto rule = static_cast<Rule>(index);
    if (!lists(selected, rule) && !lists(errors, rule) && !lists(kUnexamined, rule))
      rules.push_back(rule);
  }
  return rules;
}

void RuleChoice::apply(Diagnostics& findings) const {
  const auto is_of_secrets = [](Rule rule) { return rule == Rule::secret_in_file; };
  const bool seeks_only_secrets = !selected.empty() &&
                                  std::ranges::all_of(selected, is_of_secrets) &&
                                  std::ranges::all_of(errors, is_of_secrets);
  for (Diagnostic& finding : findings.all()) {
    if (lists(errors, finding.rule)) {
      finding.severity = Severity::error;
    } else if (seeks_only_secrets && lists(kSearchedAnyway, finding.rule)) {
      finding.severity = std::min(finding.severity, Severity::warning);
    }
  }
}

}  // namespace trainargs
