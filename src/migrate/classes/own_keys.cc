// Keys that are no field of TrainingArguments, and values that JSON cannot hold.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/draft.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

const Unknown& first_unknown(const Value& value) {
  if (const List* list = value.list())
    return first_unknown(*std::ranges::find_if(*list, holds_unknown));
  if (const Mapping* mapping = value.mapping()) {
    return first_unknown(std::ranges::find_if(*mapping, holds_unknown, &Entry::value)->value);
  }
  return *value.unknown();
}

void report_unknown(Draft& draft, std::string_view parent, const Entry& entry) {
  const Unknown& unknown = first_unknown(entry.value);
  const std::string key = dotted(parent, entry.key);
  if (unknown.kind == Unknown::Kind::secret || unknown.kind == Unknown::Kind::placeholder) {
    draft.record({parent, entry.key, Action::secret});
    return;
  }
  draft.record({parent, entry.key, Action::unsupported, &entry.value});
  if (draft.drops(key) || find_entry(draft.options.set, key)) return;
  if (unknown.kind == Unknown::Kind::expansion) {
    draft.findings
        .warning(Rule::unknown_value, key, entry.value.span(),
                 concat("`", key, "` is left out: its value, ", unknown.label,
                        ", is only known when the script runs"))
        .with_help(concat("give it with `--set ", key, "=VALUE`"));
  } else {
    draft.findings.warning(Rule::unsupported_value, key, entry.value.span(),
                           concat("`", key, "` is left out: JSON cannot express ", unknown.label));
  }
}

/// A list with a hole would be another list, so it goes whole.
std::optional<Value> pruned(Draft& draft, std::string_view parent, const Entry& entry) {
  if (!holds_unknown(entry.value)) return entry.value;
  if (!entry.value.mapping()) {
    report_unknown(draft, parent, entry);
    return std::nullopt;
  }
  const std::string_view path = draft.keep_text(dotted(parent, entry.key));
  Mapping members;
  for (const Entry& member : *entry.value.mapping()) {
    if (std::optional<Value> value = pruned(draft, path, member)) {
      members.push_back({member.key, std::move(*value), member.key_span});
    }
  }
  return Value(std::move(members)).at(entry.value.span());
}

bool is_newer_than_catalog(const Draft& draft) {
  return draft.result.source_releases.contains(kLatest) && !draft.options.from.release();
}

/// Whether the class's constructor would refuse the attribute.
bool was_hung_on(const Draft& draft, std::string_view key) {
  if (!draft.is_snapshot() || draft.unknown_class) return false;
  if (draft.config.is_tracker_log) return true;
  if (draft.config.own_class) return !find_entry(draft.config.own_class->defaults, key);
  if (!draft.subclass)
    return !is_newer_than_catalog(draft) || find_field(key) || key.starts_with('_');
  if (draft.subclass->declares(key)) return false;
  // A name that the constructor assigns to is none of a newer version's fields.
  return !draft.subclass->includes_newest() || !draft.subclass->rows(key).empty();
}

void report_hung_on(Draft& draft, const Entry& entry, const Value& value) {
  if (!draft.config.is_tracker_log) {
    draft.findings
        .warning(Rule::unsupported_value, entry.key, entry.key_span,
                 concat("`", entry.key, "` (", brief(value),
                        ") is left out: a script attached it, and the class does not take it"))
        .with_help(concat("`--keep ", entry.key, "` writes it anyway"));
  } else if (!draft.findings.mentions(Rule::unsupported_value, {})) {
    draft.findings
        .warning(Rule::unsupported_value, {}, {},
                 "the log also holds settings of the model, the script or a subclass, which are "
                 "left out")
        .with_help("`--keep KEY` writes one anyway");
  }
}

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

const Value* expressible(Draft& draft, const Entry& entry) {
  if (!holds_unknown(entry.value)) return &entry.value;
  return draft.result.pool.keep_or(pruned(draft, {}, entry), nullptr);
}

void take_own_key(Draft& draft, const Entry& entry) {
  const bool forced = draft.keeps(entry.key);
  const auto leave_out = [&](Action action) {
    draft.record({{}, entry.key, action, &entry.value});
  };
  if (!forced && is_machine_state(entry.key, draft.config)) return leave_out(Action::runtime);
  if (draft.drops(entry.key)) return leave_out(Action::unsupported);
  const Entry* given = find_entry(draft.options.set, entry.key);
  const Value* value = given ? &given->value : expressible(draft, entry);
  if (!value) return;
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
    if (was_hung_on(draft, entry.key)) {
      if (draft.subclass && !draft.subclass->rows(entry.key).empty())
        return leave_to_origin(Action::derived);
      report_hung_on(draft, entry, *value);
      return leave_to_origin(Action::unsupported);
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
  if (is_stock_class(draft.config.class_name) && is_newer_than_catalog(draft) && !forced &&
      !given) {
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
