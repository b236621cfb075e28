// Valid or not written: the output is held against `check` and the published schema.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "catalog/validator.h"
#include "migrate/draft.h"
#include "project/configs/spelling.h"
#include "rules/check.h"

namespace trainargs {
namespace {

/// Findings after which the key itself cannot be written.
bool condemns_key(Rule rule) {
  return rule == Rule::wrong_type || rule == Rule::invalid_choice || rule == Rule::out_of_range ||
         rule == Rule::removed_key || rule == Rule::too_new_key || rule == Rule::unknown_key;
}

void leave_out(Draft& draft, std::string_view key) {
  Mapping* mapping = draft.result.output.mapping();
  const std::string_view top = top_key(key);
  const std::string_view leaf = top == key ? key : key.substr(top.size() + 1);
  if (top != key) {
    const auto parent = std::ranges::find(*mapping, top, &Entry::key);
    mapping = parent == mapping->end() ? nullptr : parent->value.mapping();
  }
  if (!mapping) return;
  erase_member(*mapping, leaf);
  for (Change& change : draft.result.changes) {
    if ((change.to.empty() ? dotted(change.parent, change.key) : std::string(change.to)) != key)
      continue;
    change = {change.parent, change.key, Action::unsupported, change.before};
  }
}

void check_schema(const Draft& draft, const std::vector<std::string>& own, Diagnostics& findings) {
  for (const Entry& entry : *draft.result.output.mapping()) {
    const std::optional<Field> field = entry.key.field();
    if (!field || !has(draft.target, *field) || is_unknown(entry.value) ||
        std::ranges::binary_search(own, entry.key))
      continue;
    const std::string keyword = broken_keyword(*field, entry.value, draft.target);
    // The rules say it better.
    if (keyword.empty() || std::ranges::any_of(findings.all(), [&](const Diagnostic& found) {
          return top_key(found.key) == entry.key &&
                 (condemns_key(found.rule) || found.severity == Severity::error);
        })) {
      continue;
    }
    findings.error(Rule::wrong_type, entry.key, entry.value.span(),
                   concat("`", entry.key, "` (", brief(entry.value), ") breaks the \"", keyword,
                          "\" of the schema for ", draft.target_name()));
  }
}

void note_rejection_by_latest(Draft& draft, const std::vector<std::string>& own) {
  std::vector<std::string_view> keys;
  for (const Entry& entry : *draft.result.output.mapping()) {
    const std::optional<Field> field = entry.key.field();
    if (!field || std::ranges::binary_search(own, entry.key)) continue;
    const ReleaseSet with_choice = releases_with_choice(*field, entry.value.text());
    const bool is_fsdp1_only =
        field == Field::fsdp && std::ranges::any_of(words_of(entry.value), needs_fsdp1);
    if (!has(kLatest, *field) || (!with_choice.empty() && !with_choice.contains(kLatest)) ||
        is_fsdp1_only)
      keys.push_back(entry.key);
  }
  if (keys.empty()) return;
  draft.findings
      .note(Rule::rejected_by_latest, {}, {},
            concat("Transformers ", name_of(kLatest), " would reject `", join(keys, "`, `"), "`"))
      .with_help("`--to latest` carries the settings over, and says what will train differently");
}

}  // namespace

void validate(Draft& draft, const Sources& sources) {
  std::vector<std::string> own;
  std::size_t own_count = 0;
  for (const Entry& entry : *draft.result.output.mapping()) {
    const std::optional<Field> field = entry.key.field();
    if (field && (draft.slots[*field].written || draft.slots[*field].fixed)) continue;
    ++own_count;
    // In a written config, a key of its own may be a slip.
    const bool only_set =
        find_entry(draft.options.set, entry.key) && !draft.config.root.find(entry.key);
    const bool was_carried = std::ranges::any_of(
        draft.class_keys, [&](const ClassKey& key) { return key.name == entry.key && !key.fixed; });
    if (field || draft.keeps(entry.key) || (draft.is_snapshot() && !only_set && !was_carried))
      own.emplace_back(entry.key);
  }
  std::ranges::sort(own);
  Config output{.dialect = Dialect::arguments,
                .syntax = Syntax::json,
                .root = std::move(draft.result.output)};
  output.is_snapshot = draft.is_snapshot();
  const Migration& result = draft.result;
  output.class_name = result.target_class.empty() ? result.class_name : result.target_class;
  const Stack stack = result.target_libraries.filled_from(draft.options.to);
  Diagnostics findings = judge(output, sources, {draft.target, false, own, stack});
  draft.result.output = std::move(output.root);
  check_schema(draft, own, findings);

  for (Diagnostic& finding : findings.all()) {
    const auto refuses_it = [&](const Diagnostic& said) {
      return said.rule == Rule::cannot_carry &&
             last_part(said.key, '.') == last_part(finding.key, '.');
    };
    if (draft.findings.mentions(finding.rule, finding.key) ||
        (finding.claim.is_failure() && std::ranges::any_of(draft.findings.all(), refuses_it)))
      continue;
    finding.fix.clear();
    // DeepSpeed's own refusals are no fault of the arguments, and no reason to drop its config.
    if (finding.key.starts_with("deepspeed.") && finding.rule != Rule::deepspeed_mismatch)
      finding.severity = std::min(finding.severity, Severity::warning);
    if (draft.options.best_effort && finding.severity == Severity::error &&
        condemns_key(finding.rule)) {
      leave_out(draft, finding.key);
    }
    draft.findings.all().push_back(std::move(finding));
  }
  if (draft.options.in_detail && !draft.options.to.release() && draft.target != kLatest)
    note_rejection_by_latest(draft, own);
  if (own_count > 0 && !draft.is_snapshot() && !draft.subclass) {
    draft.findings
        .note(Rule::extra_keys, {}, {},
              concat("TrainingArguments does not take ", count_of(own_count, "key"),
                     " of the output"))
        .with_help("parse it with your own classes too, or pass allow_extra_keys=True");
  }
}

}  // namespace trainargs
