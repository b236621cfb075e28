// Settings that a version of a subclass, or its trainer, refuses to start with.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
#include "rules/missing_names.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

/// As written, or else the class's default; nothing if it is not known.
std::optional<Value> setting(const Subject& subject, std::string_view name) {
  if (const Value* written = subject.config().root.find(name))
    return is_unknown(*written) ? std::nullopt : std::optional(*written);
  const ClassField* row = subject.recognized()->subclass.default_row(name);
  if (subject.config().is_partial || !row || row->default_json.empty()) return std::nullopt;
  return parse_constant(row->default_json);
}

void report(const Subject& subject, const ClassInfo& layer, const Refusal& refusal,
            const Entry& blamed, Findings& findings) {
  const Recognized& found = *subject.recognized();
  const ReleaseSet versions = found.subclass.versions(layer);
  std::vector<std::string> others;
  for (const Condition& condition : refusal.conditions.subspan(1)) {
    others.push_back(concat("`", condition.field, "` ",
                            brief(setting(subject, condition.field).value_or(Value()))));
  }
  const Prediction crash = kCrash.on(layer.library, refusal.versions, versions);
  findings
      .add(crash.doubted_if(!found.is_certain, kUncertainClass), Rule::subclass_fields, blamed.key,
           blamed.value.span(),
           concat("with ", layer.name, ", ", info(layer.library).title, " ",
                  describe(layer.library, versions & refusal.versions), " refuses `", blamed.key,
                  "` ", brief(blamed.value), others.empty() ? "" : " beside ", join(others, ", ")))
      .with_help(std::string(refusal.help));
}

bool all_hold(const Subject& subject, std::span<const Condition> conditions) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    const std::optional<Value> value = setting(subject, condition.field);
    return value && holds(condition, *value);
  });
}

void report_lost(const Subject& subject, const ClassInfo& layer, const ClassChange& change,
                 Findings& findings) {
  const Recognized& found = *subject.recognized();
  const ReleaseSet versions = found.subclass.versions(layer);
  const Entry* lost = find_entry(subject.config().entries(), change.conditions[0].field);
  if (!lost || change.old_versions.contains(versions.last()) ||
      !all_hold(subject, change.conditions))
    return;
  const ReleaseSet later = layer.versions - change.old_versions;
  findings
      .add(kLostSetting.on(layer.library, later, versions)
               .of_key()
               .doubted_if(!found.is_certain, kUncertainClass),
           Rule::ignored_key, lost->key, lost->key_span,
           concat("from ", title_of(layer.library, later.first()), " on, ", change.text))
      .with_help(std::string(change.help));
}

}  // namespace

void check_class_refusals(const Subject& subject, Findings& findings) {
  if (!subject.recognized() || !subject.recognized()->subclass.fits()) return;
  const Subclass& subclass = subject.recognized()->subclass;
  const ClassInfo& layer = subclass.info();
  for (const Refusal& refusal : layer.refusals) {
    const Entry* blamed = find_entry(subject.config().entries(), refusal.conditions[0].field);
    if (!blamed || subject.is_own_key(blamed->key) ||
        !refusal.versions.contains(subclass.versions(layer).last())) {
      continue;
    }
    if (all_hold(subject, refusal.conditions)) report(subject, layer, refusal, *blamed, findings);
  }
  for (const ClassChange& change : layer.changes) {
    if (change.loses_setting) report_lost(subject, layer, change, findings);
  }
}

}  // namespace trainargs
