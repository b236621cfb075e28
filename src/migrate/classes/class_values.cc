// The defaults and spellings that differ between two versions of a subclass.
#include <algorithm>
#include <set>

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/classes/class_carrier.h"
#include "migrate/new_defaults.h"

namespace trainargs {

ClassCarrier::ClassCarrier(Draft& draft)
    : draft_(draft),
      source_(*draft.subclass),
      target_(*draft.target_class),
      keys_(draft.class_keys),
      lookup_([this](std::string_view name) -> const Value* {
        if (const ClassKey* key = find(name)) return key->value;
        const std::optional<Field> field = find_field(name);
        return field ? draft_.wanted[*field] : nullptr;
      }) {}

ClassKey* ClassCarrier::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      keys_, [&](const ClassKey& key) { return key.name == name && !key.left_out; });
  return found == keys_.end() ? nullptr : &*found;
}

void ClassCarrier::add_source_defaults() {
  if (!draft_.class_defaults_bind || (draft_.is_snapshot() && !draft_.carries_class)) return;
  for (const Entry& entry : source_.defaults()) {
    const std::optional<Field> field = entry.key.field();
    if (!field) {
      if (draft_.is_snapshot() || !draft_.carries_class || find(entry.key) ||
          draft_.drops(entry.key))
        continue;
      keys_.push_back({draft_.keep_text(entry.key), draft_.result.pool.keep(entry.value)});
      continue;
    }
    // A class may declare a field before Transformers has it.
    const bool was_ahead =
        !has(draft_.source, *field) && has(draft_.target, *field) && source_.declares(entry.key);
    const bool applies = was_ahead || (!draft_.is_snapshot() && has(draft_.source, *field));
    const Slot& slot = draft_.slots[*field];
    if (!applies || slot.input || slot.fixed || slot.dropped) continue;
    const Value value = meant(source_, entry.key, entry.value, lookup_);
    if (value.truthy() || draft_[*field].truthy()) draft_.set(*field, value);
  }
}

const Value* ClassCarrier::translated(std::string_view name, const Value* value) {
  const Meaning* before = meaning_of(source_, name, *value, lookup_);
  const Meaning* used = nullptr;
  Value result = *value;
  if (before && before != meaning_of(target_, name, *value, lookup_)) {
    result = meant(source_, name, *value, lookup_);
    used = before;
  }
  for (const ClassInfo* layer : target_.layers()) {
    for (const Meaning& meaning : layer->meanings) {
      if (meaning.field != name || !meaning.both_ways || &meaning == before) continue;
      // Whatever version the source is taken for, such a spelling has only one meaning.
      const bool is_targets = meaning.versions.contains(target_.versions(*layer).last());
      if (result != parse_constant(is_targets ? meaning.means_json : meaning.value_json)) continue;
      if (is_targets ? !find_field(name) && !target_.declares(name) : draft_.class_defaults_bind)
        continue;
      result =
          parse_constant(is_targets ? meaning.value_json : meaning.means_json).at(value->span());
      used = &meaning;
    }
  }
  const ClassField* row = target_.default_row(name);
  if (row && row->types != 0 && (row->types & kArrayType) == 0 && result.list() &&
      result.list()->size() == 1) {
    result = Value(result.list()->front());
  }
  if (result == *value) return value;
  if (used && !used->caveat.empty() && (find_field(name) || target_.declares(name))) {
    draft_.findings.warning(
        Rule::replaced_value, name, value->span(),
        concat("`", name, "` ", brief(*value), " becomes ", brief(result), ": ", used->caveat));
  }
  return draft_.result.pool.keep(std::move(result));
}

void ClassCarrier::translate_values() {
  std::set<Field> fields;
  for (const ClassInfo* layer : source_.layers()) {
    for (const Meaning& meaning : layer->meanings) {
      const std::optional<Field> field = find_field(meaning.field);
      if (field && draft_.class_defaults_bind && !draft_.slots[*field].fixed) fields.insert(*field);
    }
  }
  for (const Field field : fields) {
    const Value* value = translated(name_of(field), draft_.wanted[field]);
    const bool has_place = has(draft_.target, field) || *value == draft_.target_default(field);
    if (value != draft_.wanted[field] && has_place) draft_.set(field, *value);
  }
  for (ClassKey& key : keys_) {
    if (!key.fixed) key.value = translated(key.name, key.value);
  }
}

/// Warns if the target takes the value for another, and has no way to say what it meant.
void ClassCarrier::report_misreading(std::string_view name, const Value& value) {
  const Meaning* meaning = meaning_of(target_, name, value, lookup_);
  if (!meaning || meaning->both_ways || meaning == meaning_of(source_, name, value, lookup_))
    return;
  draft_.findings.warning(Rule::replaced_value, name, value.span(),
                          concat(target_title(name), " reads `", name, "` ", brief(value), " as ",
                                 brief(meant(target_, name, value, lookup_))));
}

/// For a field that the source has dropped: the value with which the target does as the source.
Value ClassCarrier::value_after_removal(const Entry& target_default, const ClassDeprecation& end) {
  if (end.kind == DeprecationKind::no_effect) return target_default.value;
  const List idle = *parse_constant(end.idle_json).list();
  if (is_idle(end, target_default.value)) {
    report_misreading(end.field, target_default.value);
    return target_default.value;
  }
  if (idle.empty()) {
    draft_.findings.warning(Rule::changed_default, end.field, {},
                            concat(target_title(end.field), " also goes by `", end.field,
                                   "`, which is ", brief(target_default.value)));
    return target_default.value;
  }
  report_misreading(end.field, idle.front());
  return idle.front();
}

Value ClassCarrier::value_of_arrival(const Entry& target_default) {
  const std::string_view name = target_default.key;
  if (is_switched_off(target_, name, lookup_)) return target_default.value;
  if (const ClassDeprecation* end = deprecation(name); end && source_.has_had(name))
    return value_after_removal(target_default, *end);
  const std::optional<Value> before = value_before_arrival(source_, name);
  const Meaning* meaning = meaning_of(target_, name, target_default.value, lookup_);
  const bool default_means_it = meaning && (meaning->caveat.empty() || meaning->both_ways) &&
                                before == meant(target_, name, target_default.value, lookup_);
  return before && !default_means_it ? *before : target_default.value;
}

void ClassCarrier::add_arrivals() {
  if (!draft_.class_defaults_bind) return;
  for (const ClassKey& key : keys_) {
    if (!key.left_out && !key.fixed) report_misreading(key.name, *key.value);
  }
  for (const ClassInfo* layer : target_.layers()) {
    for (const Meaning& meaning : layer->meanings) {
      const std::optional<Field> field = find_field(meaning.field);
      if (field && draft_[*field].truthy() && meaning.factor.empty() &&
          meaning_of(target_, meaning.field, draft_[*field], lookup_) == &meaning) {
        report_misreading(meaning.field, draft_[*field]);
      }
    }
  }
  for (const Entry& entry : target_.defaults()) {
    const std::string_view name = entry.key;
    const ClassDeprecation* end = deprecation(name);
    if (find_field(name) || source_.declares(name) || find(name) || draft_.drops(name) ||
        find_entry(draft_.own, name) || (end && end->kind == DeprecationKind::renamed)) {
      continue;
    }
    const Value* value = draft_.result.pool.keep(value_of_arrival(entry));
    keys_.push_back({draft_.keep_text(entry.key), value});
  }
}

void ClassCarrier::take_target_defaults() {
  for (ClassKey& key : keys_) {
    if (key.left_out || key.stated || key.fixed) continue;
    if (const Entry* input = key.input) {
      const std::optional<Value> before = meant_default(source_, input->key, lookup_);
      if (!draft_.is_snapshot() || !before ||
          !means_the_same(*before, meant(source_, input->key, input->value, lookup_))) {
        continue;
      }
    }
    const ClassField* row = target_.default_row(key.name);
    if (!row || row->default_json.empty()) continue;
    const Value* after = draft_.result.pool.keep(parse_constant(row->default_json));
    if (!means_the_same(*key.value, *after))
      report_new_default(draft_, key.name, *key.value, *after);
    key.value = after;
  }
}

void ClassCarrier::report_changes() {
  const ClassInfo& layer = *target_.layers().back();
  const Release before = source_.versions(*source_.layers().back()).last();
  const auto is_met = [&](const Condition& condition) {
    const Value* given = lookup_(condition.field);
    return holds(
        condition,
        given ? *given : meant_default(source_, condition.field, lookup_).value_or(Value()));
  };
  for (const ClassChange& change : layer.changes) {
    // Where the source is a guess, so is the change.
    if (!draft_.class_defaults_bind || !change.old_versions.contains(before) ||
        change.old_versions.contains(target_.versions(layer).last()) ||
        !std::ranges::all_of(change.conditions, is_met)) {
      continue;
    }
    const ClassKey* key = change.conditions.empty() ? nullptr : find(change.conditions[0].field);
    const Span span = key && key->input ? key->input->value.span() : Span();
    const std::string since =
        concat("from ", info(layer.library).title, " ",
               info(layer.library, (layer.versions - change.old_versions).first()).first, " on, ",
               change.text);
    if (change.loses_setting && key) {
      draft_.cannot_carry(key->name, span, since, change.help);
    } else {
      draft_.findings
          .warning(Rule::trainer_change, key ? key->name : "", span,
                   concat(change.name, ": ", since))
          .with_help(std::string(change.help));
    }
  }
}

void carry_subclass(Draft& draft) {
  if (!draft.target_class) return;
  ClassCarrier carrier(draft);
  carrier.add_source_defaults();
  if (!draft.carries_class) return;
  carrier.translate_values();
  carrier.rename_fields();
  carrier.retire_fields();
  carrier.add_arrivals();
  if (draft.options.new_defaults) carrier.take_target_defaults();
  carrier.report_changes();
  carrier.write_fields();
}

}  // namespace trainargs
