// The place in a project's Python where an object of arguments gets its class and its defaults.
#pragma once

#include <optional>

#include "catalog/classes.h"
#include "rules/code/module_subject.h"

namespace trainargs {

/// A call, a class of the project, or a library's class in a parser.
class ArgumentsHome {
 public:
  /// Nothing unless all of the objects are made in one such place.
  [[nodiscard]] static std::optional<ArgumentsHome> of(python::Flow& flow,
                                                       const python::Referents& objects);
  /// For the class at this place among a parser's.
  [[nodiscard]] static std::optional<ArgumentsHome> of_class(python::Flow& flow, python::Spot name);

  [[nodiscard]] const python::Lineage& lineage() const { return *lineage_; }
  /// Nothing for arguments that a parser makes.
  [[nodiscard]] const std::optional<python::Spot>& call() const { return call_; }
  /// Whether the call or a class of the project says what the field is, by this or an older name.
  [[nodiscard]] bool sets(std::string_view name) const;

  /// Writes these as keywords, or as fields of the project's class, which it makes if need be. With
  /// a `base`, the arguments become of that class of TRL. An unknown stands for a field's own code.
  void write(const Mapping& settings, std::string_view comment, Rewriting& fix,
             const ClassInfo* base = nullptr,
             const std::vector<std::string>& more_keywords = {}) const;

 private:
  void write_fields(const Mapping& settings, std::string_view comment, const ClassInfo* base,
                    Rewriting& fix) const;

  std::shared_ptr<const python::Lineage> lineage_;
  std::optional<python::Spot> call_;
  std::optional<python::Spot> library_class_;  // the expression that names it
};

/// The expressions that name the classes of an HfArgumentParser, if its call lists them.
[[nodiscard]] std::vector<python::Spot> class_names_of_parser(python::Flow& flow,
                                                              python::Spot parser_call);

/// The last field of a class, after which more can go; else 0.
[[nodiscard]] python::NodeId last_field_of(const python::Tree& tree, python::NodeId definition);

}  // namespace trainargs
