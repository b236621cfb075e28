#include "project/configs/spelling.h"

#include <algorithm>
#include <cmath>

#include "base/failure.h"
#include "base/json_text.h"
#include "base/text.h"
#include "syntax/json/json.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

using Changed = std::optional<Value>;

/// In a JSON string the constructor also turns "true" and "3" into what they spell.
void convert_texts(Mapping& mapping) {
  for (Entry& entry : mapping) {
    if (entry.value.mapping()) convert_texts(*entry.value.mapping());
    const std::string text = lower(entry.value.text());
    const Span span = entry.value.span();
    if (text == "true" || text == "false") {
      entry.value = Value(text == "true").at(span);
    } else if (text.find_first_not_of("0123456789.") == std::string::npos) {
      if (Changed number = parse_number(text)) entry.value = std::move(*number).at(span);
    }
  }
}

Changed inline_json(const Value& value) {
  try {
    Value parsed = read_inner_json(value.text(), value.span());
    convert_texts(*parsed.mapping());
    return parsed;
  } catch (const ReadFailure&) {
    return std::nullopt;  // `check` reports it
  }
}

Value member_value(Field field, const Value& member) {
  if (member.span().form != Form::enum_name) return member;
  const auto choice = std::ranges::find(info(field).choices, member.text(), &Choice::enum_name);
  return choice == info(field).choices.end() ? Value(lower(member.text())) : Value(choice->value);
}

Changed log_level_name(std::int64_t level) {
  constexpr std::array<std::string_view, 5> kNames{"debug", "info", "warning", "error", "critical"};
  if (level == -1) return "passive";
  if (level < 10 || level > 50 || level % 10 != 0) return std::nullopt;
  return kNames.at(static_cast<std::size_t>(level / 10 - 1));
}

Changed as_switch(const Value& value, bool stored) {
  const bool is_bit = value.number() == 0 || value.number() == 1;
  const bool says_true = value.string() && word_as_boolean(value.text()) == true;
  return stored || is_bit || says_true ? Changed(value.truthy()) : std::nullopt;
}

Changed as_number(const Value& value, Types types, bool stored) {
  Changed number = value;
  if (value.string() && (stored || value.span().form == Form::plain))
    number = parse_number(value.text());
  if (value.boolean() && stored) number = Value(*value.boolean() ? 1 : 0);
  if (number && number->real() && (types & kNumberType) == 0) {
    const double real = *number->real();
    if (real == std::trunc(real) && std::abs(real) < kLargestExact)
      return static_cast<std::int64_t>(real);
  }
  return number && number->number() && !value.number() ? number : std::nullopt;
}

Changed repaired_type(Field field, const Value& value, Release release, bool stored) {
  const Types types = era_of(field, release).types;
  if (stored && value.list() && value.list()->size() == 1 && (types & kBooleanType) == 0) {
    const Value& only = value.list()->front();  // a stray comma made a tuple
    return repaired(field, only, release, stored).value_or(only);
  }
  if (value.integer() && (field == Field::log_level || field == Field::log_level_replica)) {
    return stored ? log_level_name(*value.integer()) : std::nullopt;
  }
  if (value == Value(false) && !releases_with_choice(field, "no").empty()) return "no";
  if ((types & kBooleanType) != 0) return as_switch(value, stored);
  if ((types & (kIntegerType | kNumberType)) != 0) return as_number(value, types, stored);
  if (stored && !value.truthy() && (types & kNullType) != 0) return Value();
  if ((types & kStringType) != 0 && value.integer() && value.span().form == Form::plain) {
    return json_line(value);
  }
  return std::nullopt;
}

Changed canonical_words(Field field, const Value& value, Release release) {
  if (field == Field::fsdp && behaves(release, Behaviour::fsdp_is_a_switch) && !value.list())
    return std::nullopt;
  const Value off = parse_constant(era_of(field, release).default_json);
  if (off.boolean()) return std::nullopt;  // a plain switch in the oldest releases
  if (!value.truthy()) return off;
  if (value.boolean()) {
    if (field == Field::debug) return "tpu_metrics_debug";
    return field == Field::fsdp ? "full_shard" : "simple";
  }
  if (value.list() &&
      !std::ranges::all_of(*value.list(), [](const Value& v) { return v.string(); })) {
    return std::nullopt;
  }
  return value.list() || value.string() ? Changed(join(words_of(value), " ")) : std::nullopt;
}

Changed canonical_trackers(const Value& value, Release release) {
  if (value.is_null()) {
    return era_of(Field::report_to, release).default_kind == DefaultKind::machine ? List{"all"}
                                                                                  : List();
  }
  if (value.text() == "none" || value == Value(List{"none"})) return List();
  return value.string() ? Changed(List{value}) : std::nullopt;
}

Value without_default_options(const Mapping& options, Release release) {
  Mapping changed;
  for (const Entry& entry : options) {
    const FieldInfo* option = find_accelerator_option(entry.key);
    if (!option || parse_constant(era_of(*option, release).default_json) != entry.value) {
      changed.push_back(entry);
    }
  }
  return changed.empty() ? Value() : Value(std::move(changed));
}

bool has_several_spellings(Field field) {
  return info(field).takes_words || field == Field::report_to ||
         field == Field::accelerator_config || field == Field::include_num_input_tokens_seen;
}

Changed placed(Changed changed, const Value& original) {
  if (!changed) return std::nullopt;
  Span span = original.span();
  if (span.form == Form::enum_name) span.form = Form::none;
  return std::move(*changed).at(span);
}

}  // namespace

bool is_unknown_text(std::string_view text) {
  if (text.find('{') == std::string_view::npos) return text == "???";
  return contains(text, "${") || (text.starts_with("{{") && text.ends_with("}}"));
}

std::optional<Value> with_exponents_read(const Value& value) {
  if (value.string()) {
    const bool is_candidate =
        value.span().form == Form::plain && contains(lower(value.text()), "e");
    const std::optional<double> real = is_candidate ? parse_float(value.text()) : std::nullopt;
    return real && std::isfinite(*real) ? placed(Value(*real), value) : std::nullopt;
  }
  Changed whole;
  const std::size_t size =
      value.list() ? value.list()->size() : (value.mapping() ? value.mapping()->size() : 0);
  for (std::size_t i = 0; i < size; ++i) {
    const auto part = [i](auto& of) -> auto& {
      return of.list() ? (*of.list())[i] : (*of.mapping())[i].value;
    };
    Changed read = with_exponents_read(part(value));
    if (!read) continue;
    if (!whole) whole = value;
    part(*whole) = std::move(*read);
  }
  return whole;
}

std::optional<Value> repaired(Field field, const Value& value, Release release, bool stored) {
  const Types types = era_of(field, release).types;
  if (value.span().form == Form::enum_name) return placed(member_value(field, value), value);
  if (value.list() && info(field).takes_words && value.truthy()) {
    List members;
    for (const Value& member : *value.list()) members.push_back(member_value(field, member));
    return placed(std::move(members), value);
  }
  if (value.is_null() || is_unknown(value)) return std::nullopt;
  if ((types & kObjectType) != 0 && value.text().starts_with('{')) return inline_json(value);
  if ((types & kObjectType) != 0 && value.mapping()) return with_exponents_read(value);
  if ((types & type_of(value)) != 0) return std::nullopt;
  return placed(repaired_type(field, value, release, stored), value);
}

std::optional<Value> canonical(Field field, const Value& value, Release release) {
  if (!has_several_spellings(field)) return std::nullopt;
  if (info(field).takes_words) {
    return is_unknown(value) ? std::nullopt : placed(canonical_words(field, value, release), value);
  }
  if (field == Field::report_to) return placed(canonical_trackers(value, release), value);
  if (field == Field::accelerator_config && value.mapping()) {
    return placed(without_default_options(*value.mapping(), release), value);
  }
  if (field == Field::include_num_input_tokens_seen && value.boolean() &&
      behaves(release, Behaviour::tokens_seen_is_a_word)) {
    return placed(*value.boolean() ? "all" : "no", value);
  }
  return std::nullopt;
}

Spellings spellings_of(Field field, const Value& value, Release release, bool stored,
                       ValuePool& pool) {
  const bool is_fitting_scalar = value.is_plain() && value.span().form != Form::enum_name &&
                                 (era_of(field, release).types & type_of(value)) != 0;
  const Value* typed =
      is_fitting_scalar ? &value : pool.keep_or(repaired(field, value, release, stored), &value);
  if (!has_several_spellings(field)) return {typed, typed};
  return {typed, pool.keep_or(canonical(field, *typed, release), typed)};
}

std::vector<std::string_view> words_of(const Value& value) {
  if (!value.list()) return split(value.text());
  std::vector<std::string_view> words;
  for (const Value& item : *value.list()) words.push_back(item.text());
  return words;
}

}  // namespace trainargs
