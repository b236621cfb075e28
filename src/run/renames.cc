#include "run/renames.h"

#include <algorithm>

#include "run/spelling.h"
#include "value/text.h"

namespace trainargs {
namespace {

std::optional<Value> with_member(const Fate& fate, const Value& old, const Value& successor) {
  const FieldInfo& option = *find_accelerator_option(name_of(fate.field));
  if (old.is_null() || old == parse_constant(option.eras.back().default_json)) return std::nullopt;
  Mapping options = successor.mapping() ? *successor.mapping() : Mapping();
  set_member(options, option.name, old);
  return options;
}

Value with_item(const Fate& fate, const Value& successor) {
  List items = successor.list() ? *successor.list() : List();
  if (std::ranges::count(items, Value(fate.value)) == 0) items.emplace_back(fate.value);
  return items;
}

}  // namespace

bool overrides_successor(const Value& old) {
  return is_unknown(old) || (old.truthy() && old.text() != "auto");
}

bool keeps_meaning_when_renamed(const Value& old) {
  return overrides_successor(old) || old.boolean() || old.string();
}

std::optional<Value> folded_value(const Fate& fate, const Value& old, const Value& successor) {
  using Folded = std::optional<Value>;
  switch (fate.step) {
    case StepKind::rename: return overrides_successor(old) ? Folded(old) : std::nullopt;
    case StepKind::member: return with_member(fate, old, successor);
    case StepKind::on_off: return old.truthy() ? Folded(fate.value) : std::nullopt;
    case StepKind::list_item:
      return old.truthy() ? Folded(with_item(fate, successor)) : std::nullopt;
    case StepKind::word:
      return old.truthy() ? Folded(trim(concat(successor.text(), " ", fate.value))) : std::nullopt;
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
  for (const Fate& fate : kFates) {
    if (settings[fate.field] == defaults[fate.field] || !has_taken_over(fate, release)) continue;
    const Value& old = *settings[fate.field];
    const Value& successor = *settings[fate.successor];
    if (fate.successor_wins) {
      if (&successor == defaults[fate.successor] || successor.is_null())
        settings[fate.successor] = old.is_null() ? defaults[fate.successor] : &old;
    } else if (std::optional<Value> folded = folded_value(fate, old, successor)) {
      settings[fate.successor] = pool.keep(std::move(*folded));
    } else if (fate.step == StepKind::warmup) {
      if (ratio_decides_warmup(old, successor, release)) settings[fate.successor] = &old;
    } else if (old.truthy() && fate.step != StepKind::rename) {
      continue;  // a step that only `migrate` can take
    }
    settings[fate.field] = defaults[fate.field];
  }
}

}  // namespace trainargs
