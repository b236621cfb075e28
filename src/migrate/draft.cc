#include "migrate/draft.h"

#include <algorithm>

#include "base/text.h"
#include "project/configs/spelling.h"

namespace trainargs {

bool Draft::keeps(std::string_view key) const { return options.keep.contains(key); }
bool Draft::drops(std::string_view key) const {
  return std::ranges::find(options.drop, key) != options.drop.end();
}

bool Draft::is_overridden(std::string_view key) const {
  return drops(key) || find_entry(options.set, key);
}

Span Draft::span(Field field) const {
  return slots[field].input && !slots[field].fixed ? slots[field].input->value.span()
                                                   : wanted[field]->span();
}

std::string Draft::target_name() const { return concat("Transformers ", name_of(target)); }

Settings Draft::constructed(Release release, const Settings& given) const {
  Settings settings = given;
  construct(release, settings);
  return settings;
}

void Draft::construct(Release release, Settings& settings) const {
  derive(settings, release, !is_moving() && result.machine.devices == 1);
}

void Draft::take(Field field, const Value& value, Release release, bool stored) {
  const auto [spelled, meant] = spellings_of(field, value, release, stored, result.pool);
  wanted[field] = meant;
  // A list of words is taken by some releases only.
  if (!is_snapshot() && !(info(field).takes_words && !spelled->string()))
    slots[field].spelled = spelled;
}

void Draft::set(Field field, Value value) {
  const Span place = value.span().known ? value.span() : span(field);
  wanted[field] = result.pool.keep(std::move(value).at(place));
  slots[field].spelled = nullptr;
}

void Draft::clear(Field field, std::optional<Action> action) {
  wanted[field] = &target_default(field);
  slots[field].spelled = nullptr;
  slots[field].stated = false;
  if (action) slots[field].action = action;
}

void Draft::move(Field from, Field to, Value value, Action action) {
  if (!slots[to].fixed && !slots[to].dropped) {
    set(to, std::move(value).at(span(from)));
    slots[to].stated = slots[to].stated || slots[from].stated;
  }
  slots[from].moved_to = to;
  clear(from, action);
}

void Draft::cannot_carry(std::string_view key, const Span& span, std::string message,
                         std::string_view help) {
  findings.error(Rule::cannot_carry, key, span, std::move(message))
      .with_help(concat(help, help.empty() ? "" : "; ", "`--drop ", key,
                        "` leaves it out, and `--to` picks another release"));
}

}  // namespace trainargs
