// Settings that a version of a subclass, or its trainer, refuses to start with.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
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

bool holds(const Condition& condition, const Value& value) {
  const List others = *parse_constant(condition.json).list();
  const auto is_among = [&](const Value& item) { return std::ranges::count(others, item) > 0; };
  const bool is_comparable = value.number().has_value() == others[0].number().has_value();
  switch (condition.test) {
    case Condition::Test::is_on: return value.truthy();
    case Condition::Test::equals:
      return value.list() ? std::ranges::any_of(*value.list(), is_among) : is_among(value);
    case Condition::Test::differs: return is_comparable && !is_among(value);
    case Condition::Test::below: return is_comparable && value.number() < others[0].number();
    case Condition::Test::above: return is_comparable && value.number() > others[0].number();
  }
  return false;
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
    if (std::ranges::all_of(refusal.conditions, [&](const Condition& condition) {
          const std::optional<Value> value = setting(subject, condition.field);
          return value && holds(condition, *value);
        })) {
      report(subject, layer, refusal, *blamed, findings);
    }
  }
}

}  // namespace trainargs
