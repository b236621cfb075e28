// The fewest keys from which the target's constructor arrives at the wanted settings.
#include <algorithm>

#include "migrate/draft.h"
#include "value/json_text.h"
#include "value/text.h"

namespace trainargs {
namespace {

bool same(const Value* left, const Value* right) { return left == right || *left == *right; }

bool is_default_everywhere(const Draft& draft, Field field) {
  for (const Release release : draft.targets) {
    if (!same(draft.wanted[field], default_settings(release)[field])) return false;
    if (info(field).eras.size() == 1) break;
  }
  return true;
}

/// Whether the class, if it is a subclass, could have another default than the one wanted.
bool subclass_may_differ(const Draft& draft, Field field) {
  if (!draft.slots[field].input) return false;
  const std::string_view name = name_of(field);
  if (draft.subclass && draft.subclass->declares(name, false)) return true;
  return draft.unknown_class &&
         (among(kOftenOverridden, name) ||
          (contains(draft.config.class_name, "Unsloth") && among(kUnslothOverrides, name)));
}

bool must_be_written(const Draft& draft, Field field) {
  const Slot& slot = draft.slots[field];
  if (slot.stated) return true;
  // A subclass's default for the old name would count wherever the new one is left out.
  if (const std::optional<Field> alias = alias_of(field);
      alias && draft.is_snapshot() && subclass_may_differ(draft, *alias)) {
    return true;
  }
  if (field == Field::output_dir || field == Field::logging_dir) return !draft[field].is_null();
  if (draft.is_snapshot() && slot.input) {
    for (const Release release : info(field).eras.size() > 1 ? draft.targets : ReleaseSet()) {
      if (era_of(field, release).default_kind == DefaultKind::machine) return true;
    }
  }
  return false;
}

bool is_needed(const Draft& draft, Field field) {
  // Unless it moves, a snapshot gets no key that it did not have: its class may not know it.
  if (draft.is_snapshot() && !draft.is_moving() && !draft.slots[field].input &&
      draft.wanted[field] == default_settings(draft.source)[field]) {
    return false;
  }
  const bool inherited = is_default_everywhere(draft, field);
  if (!subclass_may_differ(draft, field)) return !inherited;
  return draft.unknown_class ||
         !draft.subclass->is_default(name_of(field), draft[field], inherited, draft.is_moving());
}

/// Whether the written keys, less `without`, still give the wanted settings in every target.
bool suffices_without(const Draft& draft, Field without) {
  for (const Release release : draft.targets) {
    Settings given = draft.wanted;
    for (const Field field : kDerivedFields) {
      if (field == without || !draft.slots[field].written)
        given[field] = default_settings(release)[field];
    }
    const Settings result = draft.constructed(release, given);
    const Settings goal = draft.constructed(release, draft.wanted);
    if (!std::ranges::all_of(kDerivedFields,
                             [&](Field field) { return same(result[field], goal[field]); }))
      return false;
  }
  return true;
}

void report_overwritten(Draft& draft) {
  const Settings result = draft.constructed(draft.target, draft.wanted);
  for (const Field field : kDerivedFields) {
    const bool is_known =
        draft.slots[field].input ||
        (draft.basis == Basis::stated && draft.is_moving() && has(draft.source, field));
    if (!has(draft.target, field) || !is_known || same(result[field], draft.wanted[field]))
      continue;
    if (!draft.is_snapshot() && draft[field].is_null()) continue;
    if (draft.is_snapshot() && !draft.is_moving())
      draft.result.origin.left_out.push_back({std::string(name_of(field)), draft[field]});
    draft.findings.add(
        draft[field].truthy() ? Severity::warning : Severity::note, Rule::derived_value,
        name_of(field), draft.span(field),
        concat("`", name_of(field), "` was ", brief(draft[field]), ", but the constructor of ",
               draft.target_name(), " makes it ", brief(*result[field])));
  }
}

/// A written config means what its own release's constructor made of it.
void derive_as_source(Draft& draft) {
  Settings settings = draft.wanted;
  // The steps have already given these the target's names.
  settings[evaluation_field(draft.source)] = draft.wanted[evaluation_field(draft.target)];
  if (draft[Field::no_cuda].truthy()) settings[Field::use_cpu] = draft.wanted[Field::no_cuda];
  derive(settings, draft.source);
  for (const Field field : kDerivedFields) {
    if (!draft.slots[field].stated && !draft.slots[field].dropped)
      draft.wanted[field] = settings[field];
  }
}

}  // namespace

void select_keys(Draft& draft) {
  if (draft.basis == Basis::stated && draft.config.dialect == Dialect::arguments)
    derive_as_source(draft);
  const bool everything = draft.options.extent == Extent::full;
  for (const Field field : fields_of(draft.target)) {
    Slot& slot = draft.slots[field];
    if (slot.dropped || (is_alias(field, draft.target) && !slot.stated)) continue;
    const bool is_required = era_of(field, draft.target).default_kind == DefaultKind::required;
    slot.written = must_be_written(draft, field) || is_needed(draft, field) ||
                   (everything && (draft.seq2seq || !info(field).seq2seq_only) && !is_required);
  }
  report_overwritten(draft);
  if (everything) return;
  // Where a derived field has its default, the constructor does what it would with the key.
  for (const Field field : kDerivedFields) {
    Slot& slot = draft.slots[field];
    if (slot.written && !slot.stated && !subclass_may_differ(draft, field) &&
        suffices_without(draft, field)) {
      slot.written = false;
    }
  }
}

}  // namespace trainargs
