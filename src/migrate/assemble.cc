// The output, and what became of each field of the input.
#include <algorithm>

#include "base/text.h"
#include "migrate/draft.h"

namespace trainargs {
namespace {

/// Becomes an entry where that is to stand, which spares moving its key and its value.
struct EntryOf {
  Field field;
  const Value& value;
  Span key_span;

  operator Entry() const { return {field, value, key_span}; }
};

const Value* output_value(const Draft& draft, Field field) {
  const Value* spelled = draft.slots[field].spelled;
  return spelled ? spelled : draft.wanted[field];
}

bool is_unchanged(const Value& before, const Value& after) {
  const Form form = before.span().form;
  if (form == Form::object || form == Form::foreign) return false;
  if (form == Form::enum_name) return after.string() != nullptr;
  return &before == &after ||
         (before == after && (before.real() != nullptr) == (after.real() != nullptr));
}

Change change_of(const Draft& draft, Field field) {
  const Slot& slot = draft.slots[field];
  Change change{{}, slot.input->key, Action::kept, &slot.input->value};
  // Steps may have moved a value on, or there and back.
  Field home = field;
  Action action = Action::kept;
  for (int hops = 0; !draft.slots[home].written && draft.slots[home].moved_to && hops < 4; ++hops) {
    if (action != Action::converted) action = draft.slots[home].action.value_or(Action::converted);
    home = *draft.slots[home].moved_to;
  }
  if (draft.slots[home].written) {
    change.after = output_value(draft, home);
    if (home != field) change.to = name_of(home);
    change.action = is_unchanged(*change.before, *change.after) ? action : Action::converted;
    if (home == field && change.action == Action::renamed) change.action = Action::kept;
  } else if (slot.action && slot.action != Action::renamed && slot.action != Action::converted) {
    change.action = *slot.action;
  } else {
    const bool is_default = draft.wanted[home] == &draft.target_default(home) ||
                            draft[home] == draft.target_default(home) || draft.subclass.has_value();
    const bool derivable =
        std::ranges::count(kDerivedFields, home) > 0 && draft[home] != draft.target_default(home);
    change.action = is_default && !derivable ? Action::same_as_default : Action::derived;
  }
  return change;
}

void report_objects(Draft& draft) {
  for (const auto& [field, how] :
       {std::pair{Field::generation_config, "GenerationConfig.from_dict(value)"},
        {Field::parallelism_config, "ParallelismConfig(...) from its sizes"}}) {
    if (!draft.slots[field].written || !draft[field].mapping()) continue;
    draft.findings
        .warning(Rule::needs_object, name_of(field), draft.span(field),
                 concat("`", name_of(field),
                        "` is written as a mapping, and the Trainer needs the object"))
        .with_help(concat("after loading, rebuild it with ", how));
  }
}

/// Records a change for each field of the input, and one for each that is added to the output.
void record_changes(Draft& draft) {
  std::vector<Change>& changes = draft.result.changes;
  changes.reserve(changes.size() + draft.config.entries().size());
  const Settings& defaults = default_settings(draft.target);
  PerField<bool> accounted;
  for (const Field field : kAllFields) {
    const Slot& slot = draft.slots[field];
    if (!slot.input) continue;
    accounted[field] = true;
    if (!slot.written && !slot.moved_to && !slot.action && draft.wanted[field] == defaults[field]) {
      Change& change = changes.emplace_back();  // as for most attributes
      change.key = slot.input->key;
      change.action = Action::same_as_default;
      change.before = &slot.input->value;
      continue;
    }
    changes.push_back(change_of(draft, field));
    if (!changes.back().to.empty()) accounted[*find_field(changes.back().to)] = true;
  }
  for (const Entry& entry : *draft.result.output.mapping()) {
    const Field field = *entry.key.field();
    if (!accounted[field])
      changes.push_back({{}, name_of(field), Action::added, nullptr, output_value(draft, field)});
  }
}

}  // namespace

void assemble(Draft& draft) {
  const auto written = static_cast<std::size_t>(std::ranges::count_if(
      fields_of(draft.target), [&](Field field) { return draft.slots[field].written; }));
  Mapping& output = *draft.result.output.mapping();
  output.reserve(written + draft.own.size());
  const auto write = [&](Field field) {
    const Slot& slot = draft.slots[field];
    const Value* value = output_value(draft, field);
    output.emplace_back(EntryOf{field, *value, slot.input ? slot.input->key_span : value->span()});
  };
  for (const Field field : fields_of(draft.target)) {
    if (draft.slots[field].written) write(field);
  }
  // Validation says what is wrong with a field that --set gave and the target lacks.
  for (const Field field : draft.options.set.empty() ? std::span<const Field>() : kAllFields) {
    const Slot& slot = draft.slots[field];
    if (slot.fixed && slot.stated && !has(draft.target, field)) write(field);
  }
  if (draft.options.in_detail) record_changes(draft);
  for (Entry& entry : draft.own) {
    if (entry.key.field()) erase_member(output, entry.key);  // a subclass's own, of the same name
    output.push_back(std::move(entry));
  }
  report_objects(draft);
}

}  // namespace trainargs
