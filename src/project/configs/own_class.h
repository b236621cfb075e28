// What the project's own classes add to the library's.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"
#include "catalog/tables.h"
#include "project/index/lineage.h"

namespace trainargs {

struct OwnClass {
  NameSet declared{};           // fields and other members
  NameSet rewritten{};          // of those, what its own code may change before the library sees it
  std::vector<Field> fields{};  // of those, the ones that Transformers has or had too
  Mapping defaults{};           // of its fields; an unknown for one that is no constant

  void declare(const NameSet& names);
  /// Adds the project's part of a lineage.
  void add(const python::Lineage& lineage);

  /// Whether the key's name and value are the project's business, not the release's.
  [[nodiscard]] bool owns(std::string_view key, Release release) const;
  /// Whether leaving the key out gives the value.
  [[nodiscard]] bool is_default(std::string_view key, const Value& value) const;
};

/// Its full name, such as "trl.SFTConfig", if the symbol names a class of arguments
/// that the catalog knows; else empty.
[[nodiscard]] std::string library_class(std::string_view symbol);

/// The same for the first such class that the lineage stands on.
[[nodiscard]] std::string library_class(const python::Lineage& lineage);

/// Whether all of it is known, but for the one class that it stands on.
[[nodiscard]] bool is_fully_known(const python::Lineage& lineage);

/// Whether the call may be of a class of arguments or of a trainer. Following an imported class
/// opens the project's files, which most calls are not worth.
[[nodiscard]] bool is_worth_following(const python::Object& call);

/// Whether giving the one name says what the field is: it is that field, or an older one for it.
[[nodiscard]] bool stands_for(std::string_view class_name, std::string_view given,
                              std::string_view field);

/// Whether the name is a field of the library's class, in any version.
[[nodiscard]] bool is_field_of(std::string_view class_name, std::string_view name);

}  // namespace trainargs
