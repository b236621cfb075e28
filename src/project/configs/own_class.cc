#include "project/configs/own_class.h"

#include <algorithm>

#include "catalog/classes.h"
#include "catalog/fields.h"

namespace trainargs {

void OwnClass::declare(const NameSet& names) {
  for (const std::string& name : names) {
    const std::optional<Field> field =
        declared.insert(name).second ? find_field(name) : std::nullopt;
    if (field) fields.push_back(*field);
  }
}

void OwnClass::add(const python::Lineage& lineage) {
  const bool has_own_code = std::ranges::any_of(lineage.own, [](const auto* definition) {
    return definition->members.contains("__post_init__") ||
           definition->members.contains("__init__");
  });
  for (const python::ClassDefinition* definition : lineage.own) {
    for (const NameSet* names : {&definition->members, &definition->init_parameters}) {
      declare(*names);
      if (has_own_code) rewritten.insert(names->begin(), names->end());
    }
    for (const Entry& field : definition->fields) {
      if (!find_entry(defaults, field.key))
        defaults.push_back({field.key, Value(field.value).at({})});
    }
  }
}

bool OwnClass::owns(std::string_view key, Release release) const {
  if (!declared.contains(key)) return false;
  const std::optional<Field> field = find_field(key);
  return !field || !has(release, *field) || !has(kLatest, *field) || rewritten.contains(key);
}

bool OwnClass::is_default(std::string_view key, const Value& value) const {
  const Entry* field = find_entry(defaults, key);
  return field && !holds_unknown(field->value) && !rewritten.contains(key) && field->value == value;
}

std::string library_class(std::string_view symbol) {
  const std::string_view package = symbol.substr(0, symbol.find('.'));
  const std::string_view name = last_part(symbol, '.');
  if (package == "transformers") {  // as a pickle names them
    if (name == "TrainingArguments") return concat(package, ".training_args.", name);
    return name == "Seq2SeqTrainingArguments" ? concat(package, ".training_args_seq2seq.", name)
                                              : "";
  }
  const ClassInfo* known = find_class(symbol);
  const bool is_imported =
      known && info(known->library).module == package && !info(known->library).is_framework;
  return is_imported ? concat(package, ".", name) : "";
}

std::string library_class(const python::Lineage& lineage) {
  for (const std::string& symbol : lineage.outside) {
    if (std::string name = library_class(symbol); !name.empty()) return name;
  }
  return "";
}

bool is_fully_known(const python::Lineage& lineage) {
  const auto is_other = [&](const std::string& symbol) { return symbol != lineage.outside[0]; };
  return std::ranges::none_of(lineage.outside, is_other) &&
         std::ranges::none_of(lineage.own, &python::ClassDefinition::is_decorated);
}

bool is_worth_following(const python::Object& call) {
  const auto is_ours = [](const Entry& keyword) {
    return keyword.key.field() ||
           among({"args", "train_dataset", "tokenizer", "processing_class"}, keyword.key);
  };
  return python::local_class(call.class_name) || call.is_partial ||
         !library_class(call.class_name).empty() || call.class_name.ends_with("Trainer") ||
         std::ranges::any_of(call.keywords, is_ours);
}

bool stands_for(std::string_view class_name, std::string_view given, std::string_view field) {
  const std::optional<Field> stock = find_field(given);
  const Deprecation* old = stock ? deprecation_of(*stock) : nullptr;
  const ClassInfo* known = find_class(class_name);
  const ClassDeprecation* old_in_class = known ? deprecation_of(*known, given) : nullptr;
  return given == field || (old && name_of(old->successor) == field) ||
         (old_in_class && old_in_class->successor == field);
}

bool is_field_of(std::string_view class_name, std::string_view name) {
  const std::optional<Field> field = find_field(name);
  if (field && (!info(*field).seq2seq_only || contains(class_name, "Seq2Seq"))) return true;
  const ClassInfo* known = find_class(class_name);
  return known && !versions_declaring(*known, name).empty();
}

}  // namespace trainargs
