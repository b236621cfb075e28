// Follows a class through the project's modules, up to the libraries that it stands on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/index/module.h"

namespace trainargs::python {

struct Lineage {
  /// The project's classes: the class itself, then its ancestors, the nearest first.
  std::vector<const ClassDefinition*> own;
  /// The symbols of those from elsewhere; an empty one for each that is not known.
  std::vector<std::string> outside;
  std::vector<const Module*> homes{};  // of each of `own`
};

/// Without `modules`, only the module's own classes are the project's.
[[nodiscard]] Lineage lineage_of(std::string_view symbol, const Module& module, Modules* modules);

}  // namespace trainargs::python
