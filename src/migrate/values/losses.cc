// What a snapshot or a pickle holds, and its output and origin do not.
#include <algorithm>

#include "base/text.h"
#include "migrate/draft.h"
#include "migrate/values/unknown_values.h"

namespace trainargs {
namespace {

/// Whether some part was an object, a set, a path or the like, and is plain JSON now.
bool loses_its_type(const Value& value) {
  const Form form = value.span().form;
  if (form == Form::object || form == Form::foreign || form == Form::enum_name) return true;
  if (value.list()) return std::ranges::any_of(*value.list(), loses_its_type);
  return value.mapping() && std::ranges::any_of(*value.mapping(), loses_its_type, &Entry::value);
}

/// The classes that we know take the plain form of a field's value, and make the object again.
bool is_rebuilt_by_class(const Draft& draft, const Change& change) {
  return draft.has_release() && change.action != Action::attached &&
         (!change.parent.empty() || find_field(change.key) ||
          (draft.subclass && draft.subclass->fits()));
}

std::string why_left_out(const Draft& draft, const std::string& key, const Value* value) {
  if (value && holds_unknown(*value))
    return concat("JSON cannot express ", first_unknown(*value).label);
  return draft.drops(key) ? "`--drop` names it" : "the target has no place for it";
}

}  // namespace

void list_losses(Draft& draft) {
  const Config& config = draft.config;
  if (config.is_tracker_log || !(config.is_snapshot || config.syntax == Syntax::pickle)) return;
  std::vector<Loss>& lost = draft.result.lost;
  const auto leave_out = [&](std::string key, const Value* value) {
    std::string reason = why_left_out(draft, key, value);
    lost.push_back({std::move(key), std::move(reason)});
  };
  for (const Change& change : draft.result.changes) {
    if (change.action == Action::unsupported) {
      leave_out(dotted(change.parent, change.key), change.before);
    } else if (change.before && change.after && !is_rebuilt_by_class(draft, change) &&
               loses_its_type(*change.before)) {
      lost.push_back(
          {dotted(change.parent, change.key), "JSON keeps its content but not its type"});
    }
  }
  if (draft.options.in_detail) return;  // the fields are then among the changes
  for (const Field field : kAllFields) {
    const Slot& slot = draft.slots[field];
    if (slot.input && !slot.written && slot.action == Action::unsupported)
      leave_out(std::string(name_of(field)), &slot.input->value);
  }
}

}  // namespace trainargs
