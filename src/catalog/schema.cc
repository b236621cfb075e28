#include "catalog/schema.h"

#include "base/text.h"
#include "catalog/deepspeed.h"
#include "catalog/fsdp_keys.h"
#include "catalog/library_tables.h"

namespace trainargs {
namespace {

Value type_names(Types types) {
  constexpr std::array<std::pair<Types, std::string_view>, 7> kNames{{
      {kBooleanType, "boolean"},
      {kIntegerType, "integer"},
      {kNumberType, "number"},
      {kStringType, "string"},
      {kArrayType, "array"},
      {kObjectType, "object"},
      {kNullType, "null"},
  }};
  List names;
  for (const auto& [type, name] : kNames) {
    if ((types & type) != 0) names.emplace_back(name);
  }
  return names.size() == 1 ? names[0] : Value(std::move(names));
}

Value typed(Types types) { return Mapping{{"type", type_names(types)}}; }
Value one_of(List values) { return Mapping{{"enum", std::move(values)}}; }

Value described(Value schema, std::string_view about) {
  schema.mapping()->insert(schema.mapping()->begin(), {"description", about});
  return schema;
}

List switch_texts(bool only_true) {
  List texts{"true", "True", "TRUE"};
  if (!only_true) texts.insert(texts.end(), {"false", "False", "FALSE"});
  return texts;
}

List strategy_or_choice_values(const FsdpKeyInfo& key, FsdpReader reader) {
  List values;
  const bool exact_case = reader == FsdpReader::trainer && key.name == "auto_wrap_policy";
  for (const std::string_view choice : key.choices) {
    values.emplace_back(choice);
    if (!exact_case) values.emplace_back(lower(choice));
  }
  if (key.name == "sharding_strategy") {
    for (int number = 1; number <= static_cast<int>(key.choices.size()); ++number) {
      values.insert(values.end(), {number, std::to_string(number)});
    }
  }
  if (reader != FsdpReader::trainer) values.emplace_back();
  return values;
}

Value fsdp_key_schema(const FsdpKeyInfo& key, FsdpReader reader, Release release) {
  const bool trainer = reader == FsdpReader::trainer;
  List values = switch_texts(trainer && key.any_text_is_true.contains(release));
  if (!trainer || !key.needs_text.contains(release))
    values.insert(values.end(), {true, false, 0, 1});
  switch (key.kind) {
    case FsdpKind::on_off:
      if (!trainer || key.any_text_is_true.contains(release)) values.emplace_back();
      return one_of(std::move(values));
    case FsdpKind::reshard:
      for (Value& strategy : strategy_or_choice_values(info(FsdpKey::sharding_strategy), reader)) {
        if (strategy != Value(1)) values.push_back(std::move(strategy));
      }
      return one_of(std::move(values));
    case FsdpKind::choice: return one_of(strategy_or_choice_values(key, reader));
    case FsdpKind::version: return one_of({1, 2, "1", "2"});
    case FsdpKind::count: return typed(kNumberType | (trainer ? 0 : kNullType));
    case FsdpKind::mapping: return typed(kObjectType);
    case FsdpKind::classes:
      return Mapping{{"type", type_names(kStringType | kNullType | (trainer ? kArrayType : 0))},
                     {"items", typed(kStringType)}};
    case FsdpKind::any: break;
  }
  return Mapping();
}

Value fsdp_properties(FsdpReader reader, Release release) {
  Mapping properties;
  for (const FsdpKey key : kAllFsdpKeys) {
    const std::string_view name = spelling(key, reader, release);
    if (name.empty()) continue;
    const Value schema = described(fsdp_key_schema(info(key), reader, release), info(key).about);
    properties.push_back({std::string(name), schema});
    if (reader != FsdpReader::trainer) properties.push_back({concat(kFsdpPrefix, name), schema});
  }
  return properties;
}

Value accelerator_properties(Release release) {
  Mapping properties;
  for (const FieldInfo& option : kAcceleratorOptions) {
    if (!option.releases.contains(release)) continue;
    properties.push_back(
        {std::string(option.name), typed(era_of(option, release).types | kNullType)});
  }
  return properties;
}

Mapping training_args_schema(Release release) {
  const Value nothing = Mapping{{"not", Mapping()}};
  Mapping properties;
  for (const Field field : kAllFields) {
    // Other keys pass, as recipes and subclasses have their own; those of other releases do not.
    properties.push_back(
        {field, has(release, field)
                    ? described(field_schema(field, release), info(field).about)
                    : described(nothing, concat("Only in ", describe(info(field).releases), "."))});
  }
  return {{"properties", std::move(properties)}};
}

Value fsdp_block(FsdpReader reader, Release release) {
  return Mapping{{"type", type_names(kObjectType | kNullType)},
                 {"properties", fsdp_properties(reader, release)}};
}

Mapping accelerate_schema(Release release) {
  Mapping properties;
  for (const VersionedName& key : kLaunchKeys)
    properties.push_back({std::string(key.name), Mapping()});
  set_member(properties, "distributed_type", typed(kStringType));
  set_member(properties, "fsdp_config", fsdp_block(FsdpReader::accelerate, release));
  return {{"required", List{"distributed_type"}},
          {"additionalProperties", false},
          {"properties", std::move(properties)}};
}

Mapping axolotl_schema(Release release) {
  return {{"required", List{"base_model"}},
          {"properties", Mapping{{"base_model", typed(kStringType)},
                                 {"fsdp_version", one_of({1, 2, "1", "2", {}})},
                                 {"fsdp_config", fsdp_block(FsdpReader::axolotl, release)}}}};
}

Mapping deepspeed_block(std::string_view path, bool is_closed, Release version);

/// Any value may be "auto", which the Trainer fills in or DeepSpeed takes for its default.
Value deepspeed_key_schema(const DeepSpeedKey& key, const DeepSpeedEra& era, Release version) {
  if (era.refused) return described(Mapping{{"not", Mapping()}}, "Its feature was removed.");
  Mapping schema = deepspeed_block(key.path, era.closed, version);
  // Where pydantic does not look, this much is still sure of a block and of the top level.
  if (!schema.empty() || !contains(key.path, ".")) schema.push_back({"not", typed(kArrayType)});
  if (!era.checked || (era.types & kObjectType) != 0) return schema;
  // JSON Schema takes 5e8 for no integer, and DeepSpeed takes it for one.
  const bool is_whole = (era.types & kIntegerType) != 0;
  schema.push_back(
      {"type", type_names(is_whole ? (era.types | kNumberType) & ~kIntegerType : era.types)});
  if (is_whole && !era.coerced) schema.push_back({"multipleOf", 1});
  if (!era.choices.empty()) {
    List values;
    for (const std::string_view choice : era.choices) {
      values.emplace_back(choice);
      if (all_digits(choice)) values.emplace_back(std::stoi(std::string(choice)));
    }
    if ((era.types & kNullType) != 0) values.emplace_back();
    schema.push_back({"enum", std::move(values)});
  }
  if (era.least || era.above)
    schema.push_back({"minimum", era.least.value_or(era.above.value_or(0))});
  if (era.above && !era.least) schema.push_back({"exclusiveMinimum", true});
  if (era.most) schema.push_back({"maximum", *era.most});
  return Mapping{{"anyOf", List{std::move(schema), one_of({"auto"})}}};
}

Mapping deepspeed_block(std::string_view path, bool is_closed, Release version) {
  Mapping properties;
  for (const DeepSpeedKey* key : keys_inside(path)) {
    if (const DeepSpeedEra* era = era_of(*key, version)) {
      properties.push_back(
          {std::string(last_part(key->path, '.')), deepspeed_key_schema(*key, *era, version)});
    }
  }
  if (properties.empty()) return {};
  Mapping schema{{"properties", std::move(properties)}};
  if (is_closed) schema.push_back({"additionalProperties", false});
  return schema;
}

}  // namespace

Value field_schema(Field field, Release release) {
  const FieldInfo& known = info(field);
  Types types = era_of(field, release).types;
  if ((types & kBooleanType) != 0) types |= kNullType;  // the constructor reads it as false
  Mapping schema{{"type", type_names(types)}};
  if (known.minimum) schema.push_back({"minimum", static_cast<std::int64_t>(*known.minimum)});
  if (known.maximum) schema.push_back({"maximum", static_cast<std::int64_t>(*known.maximum)});

  const std::vector<std::string_view> choices = choices_of(field, release);
  List values(choices.begin(), choices.end());
  if (!choices.empty() && !known.choices_unenforced) {
    if ((types & kArrayType) != 0) {
      schema.push_back({"items", one_of(std::move(values))});
      const std::string any = concat("(", join(choices, "|"), ")");
      schema.push_back(
          {"pattern", known.takes_words ? concat("^ *(", any, " *)*$") : concat("^", any, "$")});
    } else {
      if ((types & kNullType) != 0) values.emplace_back();
      schema.push_back({"enum", std::move(values)});
    }
  }
  if (field == Field::fsdp_config) {
    schema.push_back({"properties", fsdp_properties(FsdpReader::trainer, release)});
  } else if (field == Field::accelerator_config) {
    schema.push_back({"properties", accelerator_properties(release)});
    schema.push_back({"additionalProperties", false});
  }
  return schema;
}

Value schema_document(std::string_view kind, const Stack& stack) {
  const Release release = stack.release().value_or(kLatest);
  Mapping body;
  std::string title;
  if (kind == "training-args") {
    title = concat("Arguments of the Trainer in Transformers ", name_of(release));
    body = training_args_schema(release);
  } else if (kind == "fsdp-config") {
    title = concat("FSDP config of the Trainer in Transformers ", name_of(release));
    body = {{"properties", fsdp_properties(FsdpReader::trainer, release)}};
  } else if (kind == "accelerate") {
    title = "Accelerate launch config";
    body = accelerate_schema(release);
  } else if (kind == "deepspeed") {
    const Release version = stack.possible(Library::deepspeed).last();
    title = concat("Config of ", deepspeed_name(ReleaseSet::of(version)));
    body = deepspeed_block("", false, version);
  } else {
    title = "FSDP settings of an axolotl config";
    body = axolotl_schema(release);
  }
  body.insert(body.begin(), {{"$schema", "http://json-schema.org/draft-04/schema#"},
                             {"title", title},
                             {"type", "object"}});
  return body;
}

}  // namespace trainargs
