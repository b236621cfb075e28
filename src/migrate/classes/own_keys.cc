// Keys that are no field of TrainingArguments.
#include <algorithm>

#include "base/text.h"
#include "migrate/draft.h"
#include "migrate/values/attached.h"
#include "migrate/values/own_types.h"
#include "migrate/values/unknown_values.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

/// GRPO's constructor fills in each of two fields from the other, and refuses to be given both.
bool follows_from_another(const Draft& draft, std::string_view key) {
  const auto is_derived = [&](const FieldPair& pair) {
    const Value* other = pair.field == key ? draft.config.root.find(pair.other) : nullptr;
    return other && !other->is_null();
  };
  return draft.is_snapshot() && std::ranges::any_of(kLibraries, [&](const LibraryInfo& library) {
           return std::ranges::any_of(library.derived, is_derived);
         });
}

/// Whether some version of the class that is to be carried has the key as a field of its own.
bool is_to_be_carried(const Draft& draft, std::string_view key) {
  if (!draft.carries_class || find_field(key)) return false;
  if (draft.is_snapshot()) return draft.subclass->declares(key);
  return std::ranges::any_of(draft.subclass->layers(), [&](const ClassInfo* layer) {
    return !versions_declaring(*layer, key).empty();
  });
}

}  // namespace

void take_own_key(Draft& draft, const Entry& entry) {
  const bool forced = draft.keeps(entry.key);
  const auto leave_out = [&](Action action) {
    draft.record({{}, entry.key, action, &entry.value});
  };
  if ((!forced && is_machine_state(entry.key, draft.config)) || is_automatic_logging_dir(entry))
    return leave_out(Action::runtime);
  if (draft.drops(entry.key)) return leave_out(Action::unsupported);
  const Entry* given = find_entry(draft.options.set, entry.key);
  const Value* value = given ? &given->value : expressible(draft, entry);
  if (!value) return;
  if (!given) value = draft.result.pool.keep_or(in_own_type(draft, entry.key, *value), value);
  if (value->span().form == Form::enum_name) {
    // Its class is not ours to look into, and members are nearly always named after their values.
    value = draft.result.pool.keep(lower(value->text()));
  }
  const bool fixed = forced || given;
  if (is_to_be_carried(draft, entry.key) && (fixed || !follows_from_another(draft, entry.key))) {
    const bool stated = !draft.is_snapshot() && draft.options.extent != Extent::minimal;
    draft.class_keys.push_back({entry.key, value, &entry, stated, fixed});
    return;
  }
  draft.besides_fields.emplace_back(entry.key, value);
  const auto leave_to_origin = [&](Action action) {
    draft.result.origin.left_out.push_back({entry.key, *value});
    leave_out(action);
  };
  if (!fixed) {
    if (is_attached(draft, entry)) {
      const bool class_assigns_it = draft.subclass && !draft.subclass->rows(entry.key).empty();
      return class_assigns_it ? leave_to_origin(Action::derived) : attach(draft, entry, *value);
    }
    if (follows_from_another(draft, entry.key)) return leave_to_origin(Action::derived);
    if (draft.is_snapshot() && draft.config.own_class && draft.options.extent != Extent::full &&
        draft.config.own_class->is_default(entry.key, *value)) {
      return leave_to_origin(Action::same_as_default);
    }
    if (draft.is_snapshot() && draft.target_class && draft.options.extent != Extent::full &&
        draft.target_class->declares(entry.key) &&
        draft.target_class->is_default(entry.key, *value, true)) {
      return leave_out(Action::same_as_default);
    }
  }
  if (is_stock_class(draft.config.class_name) && may_be_newer_than_catalog(draft) && !fixed) {
    draft.findings
        .warning(Rule::unknown_release, entry.key, entry.key_span,
                 concat("`", entry.key, "` is kept, as it may be a field of a release after ",
                        name_of(kLatest)))
        .with_help(concat("if a script attached it, use `--drop ", entry.key, "`"));
  }
  draft.own.push_back({entry.key, *value, entry.key_span});
  const bool converted = value != &entry.value || value->span().form == Form::foreign ||
                         value->span().form == Form::object;
  draft.record({{}, entry.key, converted ? Action::converted : Action::kept, &entry.value, value});
}

}  // namespace trainargs
