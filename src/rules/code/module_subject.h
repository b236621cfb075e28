// What the rules for a Python file's tree look at, and ask before they speak.
#pragma once

#include <optional>
#include <vector>

#include "project/flow/flow.h"
#include "project/index/index.h"
#include "rules/findings.h"
#include "rules/subject.h"
#include "rules/versions.h"
#include "syntax/editor.h"

namespace trainargs {

/// The rewrites of one fix, in any files. It comes to nothing if a part has no spelling.
class Rewriting {
 public:
  explicit Rewriting(const python::Module& home) : home_(home) {}

  void add(const python::Module& in, const Splices& splices);
  void add(const Splices& splices) { add(home_, splices); }
  void give_up() { is_possible_ = false; }
  /// How code at the node can name `module.name`. It adds the import if need be.
  [[nodiscard]] std::string import(python::Spot at, std::string_view module, std::string_view name);

  [[nodiscard]] std::vector<Edit> edits() const;

 private:
  const python::Module& home_;
  std::vector<Edit> edits_;
  bool is_possible_ = true;
};

/// The versions on which code runs once it is fixed.
struct FixNeeds {
  Library library;
  ReleaseSet versions;
};

class ModuleSubject {
 public:
  explicit ModuleSubject(const Subject& of)
      : subject(of),
        module(*of.config().code->module),
        tree(module.tree),
        index(of.config().code->index.get()),
        flow(module, index) {}

  [[nodiscard]] python::Spot at(python::NodeId node) const { return {&module, node}; }
  [[nodiscard]] Versions versions(Library library) const { return {library, subject.stack()}; }
  [[nodiscard]] Release newest_of(Library library) const {
    return versions(library).possible.last();
  }
  /// Whether the newest possible version is past the last of these.
  [[nodiscard]] bool has_lost(Library library, ReleaseSet having) const {
    return !having.empty() && !having.contains(newest_of(library)) &&
           having.first() < newest_of(library);
  }
  /// "TRL 0.29.0": the first version after those that had it.
  [[nodiscard]] std::string version_that_lost(Library library, ReleaseSet having) const;
  /// Null if the other files are not at hand.
  [[nodiscard]] ProjectIndex* project() const {
    return index ? &index->project_around(module) : nullptr;
  }
  [[nodiscard]] const python::Training& training();
  [[nodiscard]] ProjectIndex::Part part();

  /// `what` happens at the node on all versions but those `having` what it uses. Nothing if none of
  /// them is expected, if the code is ready for it, or if the file takes no part in training.
  [[nodiscard]] std::optional<Prediction> unless(Library library, ReleaseSet having,
                                                 python::NodeId node,
                                                 const Prediction& what = kCrash);

  /// The fix is safe if every possible version takes it, and there is no `caveat` on the training.
  void offer(Finding& finding, const Rewriting& fix, const FixNeeds& needs,
             std::string_view caveat = {}) const;

  const Subject& subject;
  const python::Module& module;
  const python::Tree& tree;
  Index* index;
  python::Flow flow;

 private:
  std::optional<python::Training> training_;
  std::optional<ProjectIndex::Part> part_;
};

void check_imports(ModuleSubject& code, Findings& findings);
void check_argument_attributes(ModuleSubject& code, Findings& findings);
void check_members(ModuleSubject& code, Findings& findings);
void check_overrides(ModuleSubject& code, Findings& findings);
void check_model_loading(ModuleSubject& code, Findings& findings);
void check_trackers_in_branches(ModuleSubject& code, Findings& findings);
void check_field_collisions(ModuleSubject& code, Findings& findings);
void check_redeclared_fields(ModuleSubject& code, Findings& findings);

}  // namespace trainargs
