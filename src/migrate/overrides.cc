// --set, --keep and --drop.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/draft.h"

namespace trainargs {
namespace {

/// FSDP keys have several spellings, so the FSDP stage applies these itself.
bool is_fsdp_path(std::string_view name) { return name.starts_with("fsdp_config."); }

bool is_nested(const Draft& draft, std::string_view name) {
  return top_key(name) != name && !is_fsdp_path(name) && !draft.config.root.find(name);
}

std::string_view below_top(std::string_view name) { return name.substr(name.find('.') + 1); }

/// Lets `change` work on the field or own key that the path starts with.
template <typename Change>
void change_block(Draft& draft, std::string_view path, Change change) {
  const std::string_view top = top_key(path);
  const std::optional<Field> field = draft.has_release() ? find_field(top) : std::nullopt;
  if (!field) {
    if (!find_entry(draft.own, top)) draft.own.push_back({std::string(top), {}});
    change(std::ranges::find(draft.own, top, &Entry::key)->value);
    return;
  }
  Value block = draft[*field];
  change(block);
  draft.set(*field, std::move(block));
}

void set_nested(Draft& draft, const Entry& given) {
  change_block(draft, given.key, [&](Value& block) {
    if (set_path(block, below_top(given.key), given.value)) {
      draft.record({{}, given.key, Action::added, nullptr, &given.value});
      return;
    }
    draft.findings.error(Rule::wrong_type, top_key(given.key), block.span(),
                         concat("--set cannot reach `", given.key, "`: `", top_key(given.key),
                                "` is ", brief(block), ", and has no mapping there"));
  });
  if (const std::optional<Field> field = find_field(top_key(given.key)))
    draft.slots[*field].stated = draft.slots[*field].fixed = true;
}

void drop_nested(Draft& draft, const std::string& name) {
  const std::optional<Field> field = find_field(top_key(name));
  const Entry* own = find_entry(draft.own, top_key(name));
  const Value* block =
      own ? &own->value : (field && draft.has_release() ? &draft[*field] : nullptr);
  const Value* before = block ? block->find_path(below_top(name)) : nullptr;
  if (!before) return;
  draft.record({{}, name, Action::unsupported, draft.result.pool.keep(*before)});
  change_block(draft, name, [&](Value& value) { erase_path(value, below_top(name)); });
}

/// One list serves a whole store, so a name need not be in this file as long as it can be in some.
bool names_something(const Draft& draft, std::string_view name) {
  const Value& root = draft.config.root;
  if (root.find(name) || root.find_path(name) || find_field(name) || is_subclass_field(name))
    return true;
  if (is_fsdp_path(name)) {
    const Value* block = draft.config.fsdp_keys();
    return find_fsdp_key(below_top(name)) || (block && block->find(below_top(name)));
  }
  return top_key(name) == name_of(Field::accelerator_config) &&
         find_accelerator_option(below_top(name));
}

void report_idle_name(Draft& draft, std::string_view option, std::string_view name) {
  if (names_something(draft, name)) return;
  std::vector<std::string_view> names;
  for (const Entry& entry : draft.config.entries()) names.push_back(entry.key);
  for (const FieldInfo& field : kFields) names.push_back(field.name);
  const std::string_view meant = nearest(name, names);
  draft.findings
      .warning(Rule::unknown_key, name, {},
               concat("`", option, " ", name, "` does nothing: the input has no such key"))
      .with_help(meant.empty() ? "" : concat("did you mean `", meant, "`?"));
}

}  // namespace

void apply_overrides(Draft& draft) {
  const auto field_named = [&](std::string_view name) {
    return draft.has_release() ? find_field(name) : std::nullopt;
  };
  for (const Entry& given : draft.options.set) {
    if (const std::optional<Field> field = field_named(given.key)) {
      draft.take(*field, given.value, draft.target, false);
      draft.slots[*field].stated = draft.slots[*field].fixed = true;
      draft.slots[*field].action.reset();
    } else if (top_key(given.key) == given.key && !draft.config.root.find(given.key)) {
      draft.own.push_back(given);
      draft.record({{}, given.key, Action::added, nullptr, &given.value});
    }
  }
  for (const std::string& name : draft.options.keep) {
    report_idle_name(draft, "--keep", name);
    if (const std::optional<Field> field = field_named(name)) draft.slots[*field].stated = true;
  }
  for (const std::string& name : draft.options.drop) {
    report_idle_name(draft, "--drop", name);
    if (is_nested(draft, name)) drop_nested(draft, name);
    if (const std::optional<Field> field = field_named(name)) {
      draft.clear(*field, Action::unsupported);
      draft.slots[*field].dropped = true;
    }
  }
}

void apply_nested_settings(Draft& draft) {
  for (const Entry& given : draft.options.set) {
    if (is_nested(draft, given.key) || (!draft.has_release() && is_fsdp_path(given.key)))
      set_nested(draft, given);
  }
}

}  // namespace trainargs
