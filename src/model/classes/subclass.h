// A known subclass of TrainingArguments, in some versions of its library.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "catalog/classes.h"

namespace trainargs {

class Subclass {
 public:
  /// In those versions that have it, of the ones that the stack makes possible.
  Subclass(const ClassInfo& known, const Stack& stack);
  /// In the versions that have just the attributes of a snapshot.
  Subclass(const ClassInfo& known, const Mapping& attributes);

  [[nodiscard]] const ClassInfo& info() const { return *layers_.front(); }
  /// The class, then its base if that is of another library: Unsloth's stand on TRL's.
  [[nodiscard]] const std::vector<const ClassInfo*>& layers() const { return layers_; }
  /// The versions of the layers' libraries.
  [[nodiscard]] const Stack& stack() const { return stack_; }
  [[nodiscard]] ReleaseSet versions(const ClassInfo& layer) const { return stack_[layer.library]; }

  /// False if no version is left. Of a snapshot: it is a fork's, or of a version that we lack.
  [[nodiscard]] bool fits() const;
  [[nodiscard]] bool includes_newest() const;
  /// "trl 0.19.0 to 0.19.1".
  [[nodiscard]] std::string describe() const;

  /// In the versions that are also among `others`, for each library where there are such.
  [[nodiscard]] Subclass narrowed(const Stack& others) const;
  /// In those of its versions whose defaults are most like the attributes of a snapshot.
  [[nodiscard]] Subclass likeliest(const Mapping& attributes) const;
  /// With every later version too.
  [[nodiscard]] Subclass onward() const;

  /// Whether one of its versions takes the argument as a field of its own.
  [[nodiscard]] bool declares(std::string_view name) const;
  /// Whether its newest version, or an earlier one, declares the field.
  [[nodiscard]] bool has_had(std::string_view name) const;
  /// The layer that the field comes from.
  [[nodiscard]] const ClassInfo& layer_with(std::string_view name) const;
  /// Whether any version at all gives the field a default of its own.
  [[nodiscard]] bool may_set_default(std::string_view name) const;
  /// What its versions say of the name.
  [[nodiscard]] std::vector<const ClassField*> rows(std::string_view name) const;

  /// The row that gives the field its default in the newest version; null if the base's holds.
  [[nodiscard]] const ClassField* default_row(std::string_view name) const;
  /// The constant defaults of the newest version.
  [[nodiscard]] Mapping defaults() const;
  /// Whether leaving the field out gives `value` in every version. `inherited` says whether it does
  /// where the class has no default of its own.
  [[nodiscard]] bool is_default(std::string_view name, const Value& value, bool inherited) const;

 private:
  explicit Subclass(const ClassInfo& known);

  std::vector<const ClassInfo*> layers_;
  Stack stack_;
};

}  // namespace trainargs
