// What to write in place of an import that a library has lost.
#pragma once

#include <string>

#include "catalog/successors.h"
#include "rules/code/module_subject.h"

namespace trainargs {

/// Where the newest version has what a path stood for.
struct NewPath {
  std::string path{};  // empty if nowhere
  const Successor* successor = nullptr;

  [[nodiscard]] static NewPath of(std::string_view old_path);
  [[nodiscard]] std::string_view module() const;
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string help() const;
};

/// "module.name" for an alias of an import statement.
[[nodiscard]] std::string path_of_alias(const python::Tree& tree, python::NodeId alias);
/// The name that the alias binds.
[[nodiscard]] python::NodeId site_of_alias(const python::Tree& tree, python::NodeId alias);
/// The names in the file that may stand for what the alias binds.
[[nodiscard]] std::vector<python::NodeId> uses_of_alias(const python::Module& module,
                                                        python::NodeId alias);

/// Moves, renames or deletes the import.
void offer_import_fix(ModuleSubject& code, python::NodeId alias, Finding& finding);
/// For an attribute of an imported module, such as `transformers.AdamW`.
void offer_attribute_fix(ModuleSubject& code, python::NodeId attribute, std::string_view path,
                         Finding& finding);

}  // namespace trainargs
