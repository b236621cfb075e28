// Follows a class through the project's modules, up to the libraries that it stands on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/evaluator/program.h"

namespace trainargs::python {

struct Module {
  std::string path;
  Program program;
};

/// The project's Python files.
class Modules {
 public:
  virtual ~Modules() = default;
  /// What `import name` in the file at `from` gives; null if that is not one of the project's, or
  /// does not parse. The name may start with dots.
  [[nodiscard]] virtual const Module* find(const std::string& from, std::string_view name) = 0;
};

struct Lineage {
  /// The project's classes: the class itself, then its ancestors, the nearest first.
  std::vector<const ClassDefinition*> own;
  /// The symbols of those from elsewhere; an empty one for each that is not known.
  std::vector<std::string> outside;
};

/// Without `modules`, only the module's own classes are the project's.
[[nodiscard]] Lineage lineage_of(std::string_view symbol, const Module& module, Modules* modules);

}  // namespace trainargs::python
