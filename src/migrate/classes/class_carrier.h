// Carries the fields of a known subclass to another version of its library.
#pragma once

#include <string_view>
#include <vector>

#include "migrate/draft.h"
#include "model/classes/meanings.h"

namespace trainargs {

class ClassCarrier {
 public:
  explicit ClassCarrier(Draft& draft);
  ClassCarrier(const ClassCarrier&) = delete;
  ClassCarrier& operator=(const ClassCarrier&) = delete;

  // class_values.cc:
  /// Adds the source's defaults to what a written config says.
  void add_source_defaults();
  /// Gives each value the spelling that says in the target what it said in the source.
  void translate_values();
  /// Adds the fields that only the target has, with values that keep the source's behaviour.
  void add_arrivals();
  /// Gives the target's default to each field that was left to the source's.
  void take_target_defaults();
  /// Where the target's trainer makes another run of the same settings.
  void report_changes();

  // class_fields.cc:
  void rename_fields();
  void retire_fields();
  void write_fields();

 private:
  [[nodiscard]] ClassKey* find(std::string_view name) const;
  [[nodiscard]] const ClassDeprecation* deprecation(std::string_view name) const;
  [[nodiscard]] bool is_own_field_of_target(std::string_view name) const;
  [[nodiscard]] std::string target_title(std::string_view name) const;
  [[nodiscard]] const Value* translated(std::string_view name, const Value* value);
  [[nodiscard]] bool says_nothing(const ClassKey& key, const ClassDeprecation* deprecation) const;
  [[nodiscard]] Value value_of_arrival(const Entry& target_default);
  [[nodiscard]] Value value_after_removal(const Entry& target_default, const ClassDeprecation& end);
  void report_misreading(std::string_view name, const Value& value);
  bool rename_forwards(ClassKey& key);
  void rename_backwards(ClassKey& key);
  void retire(ClassKey& key);

  Draft& draft_;
  const Subclass& source_;
  const Subclass& target_;
  std::vector<ClassKey>& keys_;
  Lookup lookup_;
};

}  // namespace trainargs
