#include "migrate/new_defaults.h"

#include "base/json_text.h"
#include "base/text.h"
#include "model/classes/meanings.h"

namespace trainargs {
namespace {

/// Not so where the two only spell "not set" differently.
bool is_another_default(Field field, const Value& before, const Value& after) {
  return before != after && (before.truthy() || after.truthy()) && field != Field::output_dir &&
         field != Field::include_num_input_tokens_seen && field != Field::evaluation_strategy;
}

Value default_in(const Draft& draft, const std::optional<Subclass>& subclass, Release release,
                 Field field) {
  const Lookup lookup = [&](std::string_view name) {
    const std::optional<Field> other = find_field(name);
    return other ? draft.wanted[*other] : nullptr;
  };
  std::optional<Value> own = subclass && subclass->fits()
                                 ? meant_default(*subclass, name_of(field), lookup)
                                 : std::nullopt;
  return std::move(own).value_or(*default_settings(release)[field]);
}

/// A snapshot does not tell whether a value was chosen, so one that equals the default was not.
bool was_left_to_default(const Draft& draft, Field field, const Value& source_default) {
  const Slot& slot = draft.slots[field];
  if (slot.stated || slot.fixed || slot.dropped) return false;
  if (!slot.input) return true;
  const OwnClass* own = draft.config.own_class.get();
  const bool knows_default =
      !draft.unknown_class && !(own && own->declared.contains(name_of(field)));
  return draft.is_snapshot() && knows_default && draft[field] == source_default;
}

}  // namespace

void report_new_default(Draft& draft, std::string_view key, const Value& before,
                        const Value& after) {
  draft.findings.note(
      Rule::changed_default, key, {},
      concat("`", key, "` goes from ", brief(before), " to the target's default, ", brief(after)));
}

void take_new_defaults(Draft& draft) {
  if (!draft.options.new_defaults || draft.config.dialect != Dialect::arguments) return;
  for (const Field field : fields_of(draft.target)) {
    const Value before = default_in(draft, draft.subclass, draft.source, field);
    Value after = default_in(draft, draft.target_class, draft.target, field);
    if (!is_another_default(field, before, after) || !was_left_to_default(draft, field, before) ||
        draft[field] == after) {
      continue;
    }
    if (draft.is_assumed() && !draft.class_defaults_bind) continue;  // it has the target's already
    report_new_default(draft, name_of(field), draft[field], after);
    if (after == draft.target_default(field)) {
      draft.clear(field);
    } else {
      draft.set(field, std::move(after));
    }
  }
}

void name_changed_defaults(Draft& draft) {
  std::vector<std::string> changed;
  for (const Field field : fields_of(draft.target)) {
    const Value& before = *default_settings(draft.source)[field];
    const Value& after = draft.target_default(field);
    const Slot& slot = draft.slots[field];
    if (draft.wanted[field] == &after && !slot.input && !slot.stated && has(draft.source, field) &&
        is_another_default(field, before, after)) {
      changed.push_back(
          concat("`", name_of(field), "` from ", brief(before), " to ", brief(after)));
    }
  }
  if (changed.empty()) return;
  draft.findings
      .note(Rule::changed_default, {}, {},
            concat("defaults differ between ", name_of(draft.source), " and ",
                   name_of(draft.target), ": ", join(changed, ", ")))
      .with_help("name the source with `--from` to have its defaults written out");
}

}  // namespace trainargs
