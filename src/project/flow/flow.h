// Traces an expression back to where its value was made: through names, imports, parameters,
// returns and attributes, within a file and across files. It works on demand, so it opens only the
// files that lie on the way. Its parts are in flow_*.cc.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "project/flow/referent.h"

namespace trainargs::python {

/// A node in some module.
struct Spot {
  const Module* module;
  NodeId node;

  [[nodiscard]] const Tree& tree() const { return module->tree; }
  [[nodiscard]] Kind kind() const { return tree().kind(node); }
  [[nodiscard]] std::string_view text() const { return tree().text_of(node); }
  [[nodiscard]] Spot at(NodeId other) const { return {module, other}; }
  [[nodiscard]] Spot child(std::size_t index = 0) const { return at(tree().child(node, index)); }
  [[nodiscard]] Spot parent() const { return at(tree().parent(node)); }
  [[nodiscard]] bool operator==(const Spot&) const = default;
  [[nodiscard]] bool operator<(const Spot& other) const {
    return node != other.node ? node < other.node : std::less<>()(module, other.module);
  }
};

/// For one thread. A function's parameter is what any of its callers gives, and a value that takes
/// too many steps to trace is unknown.
class Flow : private Modules {
 public:
  /// `home` stands in for the project's version of its file. `modules` may be null.
  Flow(const Module& home, Modules* modules) : home_(home), modules_(modules) {}

  [[nodiscard]] Referents values(Spot expression);
  /// What the call gives for a parameter, which has this position if it has any.
  [[nodiscard]] Referents argument(Spot call, std::string_view name,
                                   std::optional<std::size_t> position);
  /// Whether it is a call of this function of a library: "deepspeed.initialize".
  [[nodiscard]] bool calls(Spot call, std::string_view symbol);
  /// What the call's `**` may unpack.
  [[nodiscard]] Referents unpacked_by(Spot call);
  /// The same, for all calls of a function.
  [[nodiscard]] Referents unpacked_into(Spot function);
  /// For each position, the classes that the parser fills. Empty if they are not known.
  [[nodiscard]] std::vector<Referents> classes_of_parser(const Referent& parser);
  /// Of a class of the project or of a library; null for anything else.
  [[nodiscard]] std::shared_ptr<const Lineage> lineage_of_class(const Referent& referent);

 private:
  struct Call {
    Spot spot;
    std::size_t implied = 0;  // parameters before its first argument: 1 for a `self`
  };
  struct Uses {
    std::vector<Call> calls;
    bool is_complete = true;  // no other code can call it
  };

  const Module* find(const std::string& from, std::string_view name) override;
  std::optional<std::vector<const Module*>> users_of(const Module& module,
                                                     std::string_view word) override;

  // flow.cc
  Referents values_by_kind(Spot expression);
  Referents written(Spot display);
  Referents comprehension(Spot display);
  std::shared_ptr<const Lineage> lineage(const Module& module, const std::string& symbol);

  // flow_names.cc
  Referents name(Spot use);
  Referents bound_at(Spot site);
  Referents assigned_to(Spot target);
  Referents imported(Spot alias);
  Referents import_of(const Module& from, std::string_view name);
  /// Nothing if the module does not have the name.
  std::optional<Referents> top_level(const Module& module, std::string_view name);
  std::optional<Referents> starred(const Module& module, std::string_view name);
  bool is_changed(Spot site);
  bool changes_argument(Spot use);

  // flow_members.cc
  Referents member(const Referent& owner, std::string_view name);
  Referents member_of_object(const Referent& owner, std::string_view name);
  Referents stored_in(Spot definition, const Referent& owner, std::string_view name);
  Referents arguments_of_trainer(const Referent& trainer);
  Referents subscript(const Referents& owners, Spot key);
  Referents item(const Referent& owner, std::string_view key);
  Referents element(const Referent& owner, std::size_t index);

  // flow_calls.cc
  Referents call(Spot call);
  std::optional<Referents> call_of_method(Spot call, const Referent& owner,
                                          std::string_view method);
  Referents call_of(Spot call, const Referent& callee);
  Referents call_of_library(Spot call, const Referent& callee);
  Referents constructed(Spot call, std::shared_ptr<const Lineage> lineage);
  Referents returned_by(Spot function);

  // flow_callers.cc
  Referents parameter(Spot parameter);
  Referents traced_parameter(Spot parameter);
  Referents declared_by(Spot annotation, Spot parameter);
  /// What the calls give for a parameter, at a position that counts any `self`.
  Referents given_by(const Uses& uses, std::string_view name, std::optional<std::size_t> position);
  const Uses& uses_of(Spot definition);
  Uses find_uses(Spot definition);
  void note_use(Spot definition, Spot expression, Uses& uses, std::vector<std::string_view>& names);
  void note_subclass(Spot subclass, Uses& uses);

  const Module& home_;
  Modules* modules_;
  std::set<Spot> open_;  // the expressions that are being traced
  std::size_t steps_ = 0;
  std::size_t searches_ = 0;  // for uses, one within another
  std::size_t open_parameters_ = 0;
  std::map<Spot, Referents> parameters_;
  std::map<Spot, Uses> uses_;
  std::map<std::pair<const Module*, std::string_view>, std::set<NodeId>> changed_sites_;
  std::map<std::pair<const Module*, std::string>, std::shared_ptr<const Lineage>> lineages_;
};

[[nodiscard]] inline Referents unknown_referent() { return {Referent()}; }
[[nodiscard]] inline Spot spot_of(const Referent& referent) {
  return {referent.module, referent.node};
}

/// Adds those that `all` lacks.
void merge_into(Referents& all, Referents more);

/// The name of the one file that these texts can be the path of; else empty.
[[nodiscard]] std::string file_named_by(const Referents& texts);

/// The nearest of the project's classes in the lineage that has the method; else nothing.
[[nodiscard]] std::optional<Spot> own_method(const Lineage& lineage, std::string_view name);

}  // namespace trainargs::python
