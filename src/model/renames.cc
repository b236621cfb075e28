#include "model/renames.h"

#include <algorithm>

#include "base/text.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

std::optional<Value> with_member(const Deprecation& deprecation, const Value& old,
                                 const Value& successor) {
  const FieldInfo& option = *find_accelerator_option(name_of(deprecation.field));
  if (old.is_null() || old == parse_constant(option.eras.back().default_json)) return std::nullopt;
  Mapping options = successor.mapping() ? *successor.mapping() : Mapping();
  set_member(options, option.name, old);
  return options;
}

Value with_item(const Deprecation& deprecation, const Value& successor) {
  List items = successor.list() ? *successor.list() : List();
  if (std::ranges::count(items, Value(deprecation.value)) == 0)
    items.emplace_back(deprecation.value);
  return items;
}

}  // namespace

bool overrides_successor(const Value& old) {
  return is_unknown(old) || (old.truthy() && old.text() != "auto");
}

bool keeps_meaning_when_renamed(const Value& old) {
  return overrides_successor(old) || old.boolean() || old.string();
}

std::optional<Value> folded_value(const Deprecation& deprecation, const Value& old,
                                  const Value& successor) {
  using Folded = std::optional<Value>;
  switch (deprecation.step) {
    case StepKind::rename: return overrides_successor(old) ? Folded(old) : std::nullopt;
    case StepKind::member: return with_member(deprecation, old, successor);
    case StepKind::on_off: return old.truthy() ? Folded(deprecation.value) : std::nullopt;
    case StepKind::list_item:
      return old.truthy() ? Folded(with_item(deprecation, successor)) : std::nullopt;
    case StepKind::word:
      return old.truthy() ? Folded(trim(concat(successor.text(), " ", deprecation.value)))
                          : std::nullopt;
    case StepKind::none:
    case StepKind::hub_repository:
    case StepKind::warmup:
    case StepKind::fsdp: break;
  }
  return std::nullopt;
}

bool ratio_decides_warmup(const Value& ratio, const Value& steps, Release release) {
  if (behaves(release, Behaviour::warmup_steps_take_a_ratio) && has(release, Field::warmup_ratio)) {
    return !ratio.is_null();
  }
  return !(steps.number() > 0);
}

void fold_old_fields(Settings& settings, Release release, ValuePool& pool) {
  const Settings& defaults = default_settings(release);
  for (const Deprecation& deprecation : kDeprecations) {
    if (settings[deprecation.field] == defaults[deprecation.field] ||
        !has_taken_over(deprecation, release))
      continue;
    const Value& old = *settings[deprecation.field];
    const Value& successor = *settings[deprecation.successor];
    if (deprecation.successor_wins) {
      if (&successor == defaults[deprecation.successor] || successor.is_null())
        settings[deprecation.successor] = old.is_null() ? defaults[deprecation.successor] : &old;
    } else if (std::optional<Value> folded = folded_value(deprecation, old, successor)) {
      settings[deprecation.successor] = pool.keep(std::move(*folded));
    } else if (deprecation.step == StepKind::warmup) {
      if (ratio_decides_warmup(old, successor, release)) settings[deprecation.successor] = &old;
    } else if (old.truthy() && deprecation.step != StepKind::rename) {
      continue;  // a step that only `migrate` can take
    }
    settings[deprecation.field] = defaults[deprecation.field];
  }
}

}  // namespace trainargs
