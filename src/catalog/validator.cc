#include "catalog/validator.h"

#include <rapidjson/schema.h>

#include <unordered_map>

#include "catalog/fields.h"
#include "catalog/schema.h"

namespace trainargs {
namespace {

// The default pool allocator starts at 64 KiB for each document.
using Allocator = rapidjson::CrtAllocator;
using JsonDocument = rapidjson::GenericDocument<rapidjson::UTF8<>, Allocator>;
using SchemaDocument = rapidjson::GenericSchemaDocument<JsonDocument::ValueType>;

rapidjson::SizeType size_of(std::size_t size) { return static_cast<rapidjson::SizeType>(size); }

template <typename Handler>
bool emit(const Value& value, Handler& handler) {
  if (const Mapping* mapping = value.mapping()) {
    bool valid = handler.StartObject();
    for (const Entry& entry : *mapping) {
      const std::string key(entry.key);  // patterns are matched up to a zero byte
      valid = valid && handler.Key(key.c_str(), size_of(key.size()), true) &&
              emit(entry.value, handler);
    }
    return valid && handler.EndObject(size_of(mapping->size()));
  }
  if (const List* list = value.list()) {
    bool valid = handler.StartArray();
    for (const Value& item : *list) valid = valid && emit(item, handler);
    return valid && handler.EndArray(size_of(list->size()));
  }
  if (value.string())
    return handler.String(value.string()->c_str(), size_of(value.text().size()), true);
  if (value.boolean()) return handler.Bool(*value.boolean());
  if (value.integer()) return handler.Int64(*value.integer());
  if (value.big_integer()) return handler.Uint64(UINT64_MAX);
  if (value.real()) return handler.Double(*value.real());
  return handler.Null();
}

JsonDocument document_of(const Value& value) {
  JsonDocument document;
  auto generate = [&](JsonDocument& handler) { return emit(value, handler); };
  document.Populate(generate);
  return document;
}

/// Whether the tables that the schema is made from show that it takes the value. Not compiling the
/// schema saves a quarter of the instructions of converting one file.
bool is_plainly_valid(Field field, const Value& value, Release release) {
  const FieldInfo& known = info(field);
  if ((era_of(field, release).types & type_of(value)) == 0 || value.big_integer()) return false;
  if (value.mapping()) return field != Field::fsdp_config && field != Field::accelerator_config;
  if (const std::optional<double> number = value.number()) {
    return known.choices.empty() && *number >= known.minimum.value_or(*number) &&
           *number <= known.maximum.value_or(*number);
  }
  if (known.choices.empty()) return true;
  if (value.list()) return value.list()->empty();
  return value.string() && releases_with_choice(field, value.text()).contains(release);
}

}  // namespace

struct Validator::Compiled {
  explicit Compiled(const Value& source) : schema(document_of(source)), validator(schema) {}

  SchemaDocument schema;
  rapidjson::GenericSchemaValidator<SchemaDocument> validator;
};

Validator::Validator(const Value& schema) : compiled_(std::make_unique<Compiled>(schema)) {}
Validator::Validator(Validator&& other) noexcept = default;
Validator& Validator::operator=(Validator&& other) noexcept = default;
Validator::~Validator() = default;

std::string Validator::broken_keyword(const Value& value) {
  auto& validator = compiled_->validator;
  validator.Reset();
  if (emit(value, validator) && validator.IsValid()) return {};
  const char* keyword = validator.GetInvalidSchemaKeyword();
  return keyword ? keyword : "schema";
}

std::string broken_keyword(Field field, const Value& value, Release release) {
  if (is_plainly_valid(field, value, release)) return {};
  thread_local std::unordered_map<std::size_t, Validator> compiled;
  const std::size_t slot = release.index * kFieldCount + index_of(field);
  auto found = compiled.find(slot);
  if (found == compiled.end()) found = compiled.emplace(slot, field_schema(field, release)).first;
  return found->second.broken_keyword(value);
}

}  // namespace trainargs
