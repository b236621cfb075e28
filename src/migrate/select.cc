// The fewest keys from which the target's constructor arrives at the wanted settings.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/draft.h"
#include "model/classes/meanings.h"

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

/// Whether the field needs no key in any release as long as it has its default.
bool has_plain_default(Field field) {
  return info(field).eras.size() == 1 && field != Field::output_dir;
}

bool may_be_subclass(const Draft& draft) {
  return draft.subclass || draft.target_class || draft.unknown_class;
}

/// The name under which the subclass sets the field's default, which may be an old one.
std::string_view name_in_subclass(const Draft& draft, Field field) {
  if (!draft.subclass || draft.subclass->may_set_default(name_of(field))) return name_of(field);
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.successor == field && deprecation.step == StepKind::rename &&
        draft.subclass->may_set_default(name_of(deprecation.field))) {
      return name_of(deprecation.field);
    }
  }
  return name_of(field);
}

/// Such a class may have a default of its own for any field that the run had, under any name.
bool is_owed_to_unknown_class(const Draft& draft, Field field) {
  const Slot& slot = draft.slots[field];
  if (field == Field::logging_dir && draft[field].is_null()) return false;
  if (slot.input) return slot.action != Action::runtime && slot.action != Action::secret;
  return std::ranges::any_of(kDeprecations, [&](const Deprecation& deprecation) {
    return deprecation.successor == field && deprecation.step != StepKind::none &&
           draft.slots[deprecation.field].input;
  });
}

/// Whether the class, if it is a subclass, could have another default than the one wanted.
bool subclass_may_differ(const Draft& draft, Field field) {
  if (draft.unknown_class) return is_owed_to_unknown_class(draft, field);
  if (!may_be_subclass(draft)) return false;
  const Deprecation* deprecation = deprecation_of(field);
  // An old name that wins over its successor must not be written beside it.
  if (deprecation && deprecation->step == StepKind::rename && !deprecation->successor_wins &&
      has_taken_over(*deprecation, draft.target)) {
    return false;
  }
  const std::string_view name = name_in_subclass(draft, field);
  const bool is_given = draft.slots[*find_field(name)].input || draft.slots[field].input;
  if (!is_given && !(draft.class_defaults_bind && (draft.carries_class || !draft.is_snapshot())))
    return false;
  return draft.target_class && draft.target_class->may_set_default(name);
}

bool is_default_of_subclass(const Draft& draft, Field field, bool inherited) {
  const Subclass& subclass = *draft.target_class;
  const std::string_view name = name_in_subclass(draft, field);
  const Value& wanted = draft[field];
  if (subclass.is_default(name, wanted, inherited)) return true;
  if (draft.is_snapshot() && !draft.carries_class) return false;
  if (wanted.mapping() && !wanted.truthy()) return subclass.is_default(name, {}, inherited);
  // A null that the constructor fills in serves an author who wrote nothing.
  const Lookup lookup = [&](std::string_view other) { return draft.wanted[*find_field(other)]; };
  return !draft.is_snapshot() && !draft.slots[field].input &&
         meant_default(subclass, name, lookup) == wanted;
}

bool must_be_written(const Draft& draft, Field field) {
  const Slot& slot = draft.slots[field];
  if (slot.stated) return slot.action != Action::runtime;
  // A subclass's default for the old name would count wherever the new one is left out.
  if (const std::optional<Field> alias = alias_of(field);
      alias && draft.is_snapshot() && subclass_may_differ(draft, *alias)) {
    return true;
  }
  if (field == Field::output_dir) return !draft[field].is_null();
  if (draft.is_snapshot() && slot.input) {
    for (const Release release : info(field).eras.size() > 1 ? draft.targets : ReleaseSet()) {
      if (era_of(field, release).default_kind == DefaultKind::machine) return true;
    }
  }
  return false;
}

/// Whether the input gives a field of which the project's class has a say, under any of its names.
bool is_projects_field(const Draft& draft, Field field) {
  const OwnClass* own = draft.config.own_class.get();
  return own && std::ranges::any_of(own->fields, [&](Field declared) {
           const Deprecation* deprecation = deprecation_of(declared);
           return (declared == field || (deprecation && deprecation->successor == field)) &&
                  (draft.slots[declared].input || draft.slots[field].input);
         });
}

bool is_needed(const Draft& draft, Field field) {
  // Such a default is in no catalog, so a value that is not the library's is written regardless.
  if (is_projects_field(draft, field))
    return !is_default_everywhere(draft, field) ||
           !draft.config.own_class->is_default(name_of(field), draft[field]);
  // Unless it moves, a snapshot gets no key that it did not have: its class may not know it.
  if (draft.is_snapshot() && !draft.is_moving() && !draft.carries_class &&
      !draft.slots[field].input && draft.wanted[field] == default_settings(draft.source)[field]) {
    return false;
  }
  const bool inherited = is_default_everywhere(draft, field);
  if (!subclass_may_differ(draft, field)) return !inherited;
  return draft.unknown_class || !is_default_of_subclass(draft, field, inherited);
}

using DerivedValues = std::array<const Value*, kDerivedFields.size()>;

DerivedValues derived_in(const Settings& settings) {
  DerivedValues values{};
  std::ranges::transform(kDerivedFields, values.begin(),
                         [&](Field field) { return settings[field]; });
  return values;
}

/// Whether the written keys, less `without`, still give the wanted settings in every target.
bool suffices_without(const Draft& draft, Field without) {
  for (const Release release : draft.targets) {
    // The constructor changes only the derived fields, so one copy serves both of its runs.
    Settings settings = draft.constructed(release, draft.wanted);
    const DerivedValues goal = derived_in(settings);
    const Settings& defaults = default_settings(release);
    for (const Field field : kDerivedFields) {
      const bool is_given = field != without && draft.slots[field].written;
      settings[field] = is_given ? draft.wanted[field] : defaults[field];
    }
    draft.construct(release, settings);
    if (!std::ranges::equal(derived_in(settings), goal, same)) return false;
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
      draft.result.origin.left_out.push_back({field, draft[field]});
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
  if (draft.basis == Basis::stated && draft.config.dialect == Dialect::arguments &&
      !draft.options.new_defaults)
    derive_as_source(draft);
  const bool everything = draft.options.extent == Extent::full;
  const bool is_stock = !may_be_subclass(draft) && !draft.config.own_class;
  const Settings& defaults = default_settings(draft.target);
  for (const Field field : fields_of(draft.target)) {
    Slot& slot = draft.slots[field];
    if (is_stock && !everything && !slot.stated && draft.wanted[field] == defaults[field] &&
        has_plain_default(field)) {
      continue;  // as for most fields
    }
    if (slot.dropped || (is_alias(field, draft.target) && !slot.stated)) continue;
    slot.written = must_be_written(draft, field) || is_needed(draft, field) ||
                   (everything && (draft.seq2seq || !info(field).seq2seq_only) &&
                    era_of(field, draft.target).default_kind != DefaultKind::required);
  }
  report_overwritten(draft);
  if (everything) return;
  // Where a derived field has its default, the constructor does what it would with the key.
  for (const Field field : kDerivedFields) {
    Slot& slot = draft.slots[field];
    if (slot.written && !slot.stated && !subclass_may_differ(draft, field) &&
        !is_projects_field(draft, field) && suffices_without(draft, field)) {
      slot.written = false;
    }
  }
}

}  // namespace trainargs
