#include "migrate/values/own_types.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "model/classes/recognize.h"
#include "project/configs/command_line.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

/// A class that is only likely is still the best evidence of a type.
std::optional<Subclass> likely_class(const Draft& draft) {
  if (draft.subclass) return draft.subclass;
  const std::optional<Recognized> found = recognize(draft.config, draft.options.from);
  return found ? std::optional(found->subclass) : std::nullopt;
}

/// 0 if no class that we have read declares them.
Types declared_types(const Draft& draft, const std::optional<Subclass>& known,
                     std::string_view key) {
  const OwnClass* own = draft.config.own_class.get();
  if (const Entry* field = own ? find_entry(own->defaults, key) : nullptr;
      field && !field->value.is_null() && !field->value.unknown()) {
    return type_of(field->value);
  }
  Types types = 0;
  if (!known) return types;
  for (const ClassField& row : rows_of(known->layer_with(key), key)) types |= row.types;
  return types;
}

/// Whether a dataclass that the library parses beside its arguments has the key. The catalog has
/// no types for those.
bool is_recipe_key(const std::optional<Subclass>& known, std::string_view key) {
  return known && !versions_with(info(known->info().library).recipe_keys, key).empty();
}

const Flag* last_flag(const CommandLine& command, std::string_view key) {
  const Flag* found = nullptr;
  for (const Flag& flag : command.flags) {
    if (with_underscores(flag.name) == key) found = &flag;
  }
  return found;
}

bool has_number(const Value& value) {
  return value.list() ? std::ranges::any_of(*value.list(), has_number) : value.number().has_value();
}

/// The reader has guessed a number wherever a word looks like one.
std::optional<Value> as_typed(Draft& draft, std::string_view key, const Value& value) {
  const Flag* flag = last_flag(*draft.config.command, key);
  List items = value.list() ? *value.list() : List{value};
  if (!flag || flag->words.size() != items.size() || !has_number(value)) return std::nullopt;
  const std::optional<Subclass> known = likely_class(draft);
  const Types types = declared_types(draft, known, key);
  if ((types & (kIntegerType | kNumberType)) != 0) return std::nullopt;
  const bool is_the_librarys = is_recipe_key(known, key) || (types & kArrayType) != 0;
  if (is_the_librarys && (types & kStringType) == 0) return std::nullopt;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].number()) items[i] = Value(flag->words[i].text).at(items[i].span());
  }
  Value text = value.list() ? Value(std::move(items)).at(value.span()) : std::move(items[0]);
  if (types == 0) {
    draft.findings
        .warning(Rule::unknown_value, key, value.span(),
                 concat("the type of `--", flag->name, "` is not known, so it is written as text"))
        .with_help(
            concat("if the script takes a number, use `--set ", key, "=", brief(value), "`"));
  }
  return text;
}

/// Hydra and the frameworks read 1e-6 as a number, and a class's number cannot be text.
bool reads_exponents(const Draft& draft, std::string_view key) {
  const std::optional<Subclass> known = likely_class(draft);
  const Types types = declared_types(draft, known, key);
  if (types != 0) return (types & (kNumberType | kObjectType)) != 0;
  return draft.config.is_composed || (known && info(known->info().library).is_framework);
}

}  // namespace

std::optional<Value> in_own_type(Draft& draft, std::string_view key, const Value& value) {
  if (draft.config.command) return as_typed(draft, key, value);
  if (draft.config.syntax != Syntax::yaml || draft.is_snapshot()) return std::nullopt;
  std::optional<Value> numbers = with_exponents_read(value);
  return numbers && reads_exponents(draft, key) ? numbers : std::nullopt;
}

Value as_compared(const Value& value) {
  if (const List* items = value.list()) {
    List compared;
    for (const Value& item : *items) compared.push_back(as_compared(item));
    return Value(std::move(compared)).at(value.span());
  }
  const std::string_view text = value.text();
  const bool has_spare_zero = contains(text, ".") && text.ends_with('0') && !text.ends_with(".0");
  Value guessed = guess_flag_value(text);
  return guessed.number() && !has_spare_zero ? std::move(guessed).at(value.span()) : value;
}

}  // namespace trainargs
