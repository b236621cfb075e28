#include "migrate/values/unknown_values.h"

#include <algorithm>

#include "base/text.h"

namespace trainargs {
namespace {

bool is_withheld(const Unknown& unknown) {
  return unknown.kind == Unknown::Kind::secret || unknown.kind == Unknown::Kind::placeholder;
}

bool lacks_only_secrets(const Value& value) {
  if (value.list()) return std::ranges::all_of(*value.list(), lacks_only_secrets);
  if (value.mapping())
    return std::ranges::all_of(*value.mapping(), lacks_only_secrets, &Entry::value);
  return !value.unknown() || is_withheld(*value.unknown());
}

/// Whether the class's default in the key's place would train another model. The own keys of a
/// script cannot be judged.
bool shapes_the_model(const Draft& draft, std::string_view key) {
  if (!draft.has_release()) return false;
  const std::optional<Field> field = find_field(top_key(key));
  if (field) return info(*field).affects_model;
  if (!draft.subclass || info(draft.subclass->info().library).is_framework) return false;
  const ClassDeprecation* end = deprecation_of(draft.subclass->layer_with(key), key);
  return draft.subclass->declares(key) && !(end && end->kind == DeprecationKind::no_effect);
}

void refuse_unknown(Draft& draft, std::string_view key, const Span& span, std::string message) {
  draft.findings.error(Rule::cannot_carry, key, span, std::move(message))
      .with_help(concat("give it with `--set ", key, "=VALUE`, or take the default with `--drop ",
                        key, "`"));
}

void report_unknown(Draft& draft, std::string_view parent, const Entry& entry) {
  if (lacks_only_secrets(entry.value)) return draft.record({parent, entry.key, Action::secret});
  const Unknown& unknown = first_unknown(entry.value);
  const std::string key = dotted(parent, entry.key);
  const Span& span = entry.value.span();
  draft.record({parent, entry.key, Action::unsupported, &entry.value});
  if (unknown.kind == Unknown::Kind::expansion)
    return report_unknown_value(draft, key, span, unknown.label);
  if (draft.is_overridden(key)) return;
  if (entry.key.field() && parent.empty() && shapes_the_model(draft, key)) {
    return refuse_unknown(
        draft, key, span,
        concat("`", key, "` shapes the model, and JSON cannot express ", unknown.label));
  }
  draft.findings.warning(Rule::unsupported_value, key, span,
                         concat("`", key, "` is left out: JSON cannot express ", unknown.label));
}

/// A list with a hole would be another list. So it goes whole, unless it is a stored one that
/// lacks only secrets: then null keeps the other items in their places.
std::optional<Value> pruned(Draft& draft, std::string_view parent, const Entry& entry) {
  const Value& value = entry.value;
  if (!holds_unknown(value)) return value;
  const std::string_view path = draft.keep_text(dotted(parent, entry.key));
  if (value.mapping()) {
    Mapping members;
    for (const Entry& member : *value.mapping()) {
      if (std::optional<Value> rest = pruned(draft, path, member))
        members.push_back({member.key, std::move(*rest), member.key_span});
    }
    return Value(std::move(members)).at(value.span());
  }
  if (value.list() && draft.config.syntax == Syntax::pickle && lacks_only_secrets(value)) {
    List items;
    for (const Value& item : *value.list()) {
      // The report points into it.
      const Value* place = draft.result.pool.keep(Mapping{{std::to_string(items.size()), item}});
      items.push_back(pruned(draft, path, place->mapping()->front()).value_or(Value()));
    }
    return Value(std::move(items)).at(value.span());
  }
  report_unknown(draft, parent, entry);
  return std::nullopt;
}

}  // namespace

const Unknown& first_unknown(const Value& value) {
  if (const List* list = value.list())
    return first_unknown(*std::ranges::find_if(*list, holds_unknown));
  if (const Mapping* mapping = value.mapping())
    return first_unknown(std::ranges::find_if(*mapping, holds_unknown, &Entry::value)->value);
  return *value.unknown();
}

const Value* expressible(Draft& draft, const Entry& entry) {
  if (!holds_unknown(entry.value)) return &entry.value;
  return draft.result.pool.keep_or(pruned(draft, {}, entry), nullptr);
}

void report_unknown_value(Draft& draft, std::string_view key, const Span& span,
                          std::string_view text) {
  if (draft.is_overridden(key) || draft.is_overridden(top_key(key))) return;
  if (key == name_of(Field::fsdp_config) && draft.config.linked(Link::fsdp_config)) return;
  const std::string cause = concat("its value", text.empty() ? "" : concat(", ", text, ","),
                                   " is only known when the job runs");
  if (shapes_the_model(draft, key))
    return refuse_unknown(draft, key, span, concat("`", key, "` shapes the model, and ", cause));
  draft.findings.warning(Rule::unknown_value, key, span, concat("`", key, "` is left out: ", cause))
      .with_help(concat("give it with `--set ", key, "=VALUE`"));
}

}  // namespace trainargs
