// The subclasses of TrainingArguments whose defaults we know.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/tables.h"
#include "value/value.h"

namespace trainargs {

/// By full name: "trl.trainer.sft_config.SFTConfig".
[[nodiscard]] const SubclassInfo* find_subclass(std::string_view class_name);

/// Whether any known subclass has a field of this name.
[[nodiscard]] bool is_subclass_field(std::string_view name);

/// A known class, in the versions of its library that fit a snapshot.
class SubclassFit {
 public:
  SubclassFit(const SubclassInfo& subclass, const Mapping& attributes);
  /// In the versions that an origin file names.
  SubclassFit(const SubclassInfo& subclass, std::span<const std::string> version_names);

  /// False if no version has just these attributes: a fork, or a version that we have not read.
  [[nodiscard]] bool fits() const { return !versions_.empty(); }
  [[nodiscard]] bool includes_newest() const;
  /// "trl 0.19.0 to 0.19.1".
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::string_view library() const { return subclass_.library; }
  [[nodiscard]] std::vector<std::string> version_names() const;
  /// The constant defaults that the class declares in the newest version that fits.
  [[nodiscard]] Mapping declared_defaults() const;

  /// Whether the class declares the field, in any version or (`fitting`) in those that fit.
  [[nodiscard]] bool declares(std::string_view field, bool fitting) const;

  /// Whether leaving the field out gives `value` in every version that fits, and with `onward` in
  /// every later one too. `inherited` says whether it does where the class does not declare it.
  [[nodiscard]] bool is_default(std::string_view field, const Value& value, bool inherited,
                                bool onward) const;

 private:
  const SubclassInfo& subclass_;
  ReleaseSet versions_;
};

}  // namespace trainargs
