// The fields of a subclass that the target's version names otherwise, or lacks.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/classes/class_carrier.h"

namespace trainargs {
namespace {

Span span_of_key(const ClassKey& key) { return key.input ? key.input->key_span : Span(); }

}  // namespace

const ClassDeprecation* ClassCarrier::deprecation(std::string_view name) const {
  const ClassDeprecation* found = deprecation_of(target_.layer_with(name), name);
  return found ? found : deprecation_of(source_.layer_with(name), name);
}

/// Whether a class that stands on another has the field by itself, whatever became of the base's.
bool ClassCarrier::is_own_field_of_target(std::string_view name) const {
  const ClassInfo& top = target_.info();
  return target_.layers().size() > 1 &&
         versions_declaring(top, name).contains(target_.versions(top).last());
}

std::string ClassCarrier::target_title(std::string_view name) const {
  const ClassInfo& layer = target_.layer_with(name);
  return concat(layer.name, " of ", info(layer.library).title, " ",
                describe(layer.library, target_.versions(layer)));
}

/// Returns whether the key has a new name.
bool ClassCarrier::rename_forwards(ClassKey& key) {
  const ClassDeprecation* end = deprecation(key.name);
  if (!end || end->kind != DeprecationKind::renamed || is_own_field_of_target(key.name))
    return false;
  const std::optional<Field> field = find_field(end->successor);
  const bool is_time =
      field ? has(draft_.target, *field) && target_.has_had(key.name) && !target_.declares(key.name)
            : target_.has_had(end->successor);
  if (!is_time) return false;
  // Where both names stand, the old one is unset until it is used, and the constructor copies it.
  const bool had_both = !source_.rows(end->successor).empty();
  const bool is_unset = key.value->is_null() || source_.is_default(key.name, *key.value, false);
  const Value* copy = had_both && draft_.is_snapshot() ? lookup_(end->successor) : nullptr;
  ClassKey* successor = find(end->successor);
  if ((had_both && is_unset) || (field && !key.value->truthy())) {
    key.left_out = Action::same_as_default;
  } else if ((copy && (!field || copy->truthy())) || (successor && successor->fixed)) {
    key.left_out = Action::derived;
  } else if (field) {
    if (!draft_.slots[*field].fixed) draft_.set(*field, *key.value);
    draft_.slots[*field].stated = true;
    key.name = end->successor;
    key.left_out = Action::renamed;
  } else {
    if (successor) successor->left_out = Action::derived;
    key.name = end->successor;
    return true;
  }
  return false;
}

void ClassCarrier::rename_backwards(ClassKey& key) {
  for (const ClassInfo* layer : target_.layers()) {
    for (const ClassDeprecation& end : layer->deprecations) {
      if (end.successor != key.name || !target_.declares(end.field)) continue;
      ClassKey* old = find(end.field);
      if (old && old->input && old->value->truthy() && !draft_.is_snapshot()) {
        key.left_out = Action::derived;
        return;
      }
      if (old) old->left_out = Action::derived;
      key.name = end.field;
      return;
    }
  }
}

void ClassCarrier::rename_fields() {
  for (ClassKey& key : keys_) {
    while (!key.left_out && !key.fixed && rename_forwards(key)) {
    }
  }
  for (ClassKey& key : keys_) {
    if (!key.left_out && !key.fixed && !target_.has_had(key.name)) rename_backwards(key);
  }
}

/// Whether the target, which lacks the field, does what its value said.
bool ClassCarrier::says_nothing(const ClassKey& key, const ClassDeprecation* end) const {
  if (is_switched_off(source_, key.name, lookup_)) return true;
  if (end) return is_idle(*end, *key.value);
  for (const FieldPair& pair : info(source_.layer_with(key.name).library).filled_from) {
    const Value* other = pair.field == key.name ? lookup_(pair.other) : nullptr;
    if (other && *other == *key.value) return true;
  }
  const std::optional<Value> before = value_before_arrival(target_, key.name);
  return before && means_the_same(*before, meant(source_, key.name, *key.value, lookup_));
}

void ClassCarrier::retire(ClassKey& key) {
  const bool was_removed = target_.has_had(key.name) || &source_.info() != &target_.info();
  const ClassDeprecation* end = was_removed ? deprecation(key.name) : nullptr;
  const std::string_view written = key.input ? std::string_view(key.input->key) : key.name;
  const std::optional<Value> fallback = meant_default(source_, written, lookup_);
  const bool is_default =
      fallback && means_the_same(*fallback, meant(source_, written, *key.value, lookup_));
  const bool is_harmless = end && end->kind == DeprecationKind::no_effect;
  if (says_nothing(key, end) || (is_default && (is_harmless || (was_removed && !end)))) {
    key.left_out = Action::same_as_default;
    return;
  }
  key.left_out = Action::unsupported;
  std::string message =
      concat(target_title(key.name), " has no `", written, "`, which was ", brief(*key.value));
  std::string help(end ? end->help : "");
  const ClassInfo& layer = target_.layer_with(key.name);
  if (const ReleaseSet having = versions_declaring(layer, key.name);
      !was_removed && !having.empty()) {
    help = concat("it arrives in ", info(layer.library, having.first()).first);
  }
  // A default was nobody's choice, so its loss is reported and stops nothing.
  if (is_harmless || (is_default && !key.stated)) {
    draft_.findings.warning(Rule::dropped_setting, written, span_of_key(key), std::move(message))
        .with_help(std::move(help));
  } else {
    draft_.cannot_carry(written, span_of_key(key), std::move(message), help);
  }
}

void ClassCarrier::retire_fields() {
  // A switch that goes itself must still tell about the fields that it governs.
  std::vector<ClassKey> retired = keys_;
  for (ClassKey& key : retired) {
    if (!key.left_out && !key.fixed && !target_.declares(key.name)) retire(key);
  }
  keys_ = std::move(retired);
}

void ClassCarrier::write_fields() {
  for (const ClassKey& key : keys_) {
    if (!key.left_out || key.left_out == Action::unsupported)
      draft_.besides_fields.emplace_back(key.name, key.value);
    const ClassField* row = target_.default_row(key.name);
    const bool is_default =
        target_.is_default(key.name, *key.value, false) ||
        (row && target_.is_default(key.name, List{*key.value}, false) && !key.value->list());
    const bool is_full = draft_.options.extent == Extent::full;
    const bool is_written = !key.left_out && (key.stated || key.fixed || is_full || !is_default);
    if (is_written) draft_.own.push_back({std::string(key.name), *key.value, span_of_key(key)});
    if (!key.input) {
      if (is_written) draft_.record({{}, key.name, Action::added, nullptr, key.value});
      continue;
    }
    Change change{
        {}, key.input->key, key.left_out.value_or(Action::same_as_default), &key.input->value};
    if (is_written || key.left_out == Action::renamed) {
      change.after = key.value;
      if (key.name != key.input->key) change.to = key.name;
      const Action if_equal = change.to.empty() ? Action::kept : Action::renamed;
      change.action = *key.value == key.input->value ? if_equal : Action::converted;
    }
    draft_.record(change);
  }
}

}  // namespace trainargs
