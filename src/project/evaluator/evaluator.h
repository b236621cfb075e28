// Follows a tree from the top and runs nothing. What it cannot be sure of is unknown.
// Its parts are in evaluate_*.cc.
#pragma once

#include <deque>
#include <span>

#include "project/evaluator/containers.h"
#include "project/evaluator/program.h"
#include "project/evaluator/scopes.h"

namespace trainargs::python {

/// The blocks run one after the other.
[[nodiscard]] Program evaluate(const Tree& tree, std::span<const NodeId> blocks);

class Evaluator {
 public:
  Evaluator(const Tree& tree, EscapeInfo& escapes)
      : tree_(tree), containers_(tree, scopes_, escapes) {}

  [[nodiscard]] Program run(std::span<const NodeId> blocks);
  [[nodiscard]] bool needs_second_pass() const { return containers_.needs_second_pass(); }

 private:
  /// A function's body is followed once the scope around it is complete.
  struct Deferred {
    NodeId function;
    Scopes::ScopeId scope;
    Guard guard;
    std::optional<std::size_t> owner;  // the class of a method
  };

  // Statements
  void run_block(NodeId block);
  void run_statement(NodeId node);
  Scopes::BlockId run_branch(NodeId block, Guard guard);
  void run_branches(NodeId node);
  void run_loop(NodeId node);
  void forget_what_is_bound_in(NodeId node);
  void run_try(NodeId node);
  void run_with(NodeId node);
  void run_match(NodeId node);
  void run_import(NodeId node);
  /// The site is a name, or the path of an import.
  void bind(NodeId site, AbstractValue abstract, NodeId from = 0);
  void assign(NodeId target, const AbstractValue& abstract, NodeId from);
  void assign_attribute(NodeId target, const AbstractValue& abstract, NodeId from);

  // Definitions
  Guard run_decorators(NodeId decorators);
  void define_function(NodeId node, std::optional<std::size_t> owner);
  void run_function(const Deferred& deferred);
  void define_class(NodeId node);
  void define_member(NodeId node, std::size_t owner);
  Value field_default(NodeId node, ClassDefinition& definition);

  // Expressions
  AbstractValue evaluate(NodeId node);
  /// Evaluates for code that only reads the result, or that may do anything with it.
  AbstractValue read(NodeId node);
  void give_away(const AbstractValue& abstract);
  AbstractValue name(NodeId node);
  AbstractValue attribute(const AbstractValue& owner, NodeId name_node);
  AbstractValue subscript(NodeId node);
  AbstractValue strings(NodeId node);
  AbstractValue sequence(NodeId node);
  AbstractValue dict(NodeId node);
  void put_under_key(const AbstractValue& dict, NodeId key, const AbstractValue& abstract,
                     NodeId from);
  AbstractValue binary(NodeId node);
  AbstractValue conditional(NodeId node);
  void comprehension(NodeId node);

  // Calls
  AbstractValue call(NodeId node);
  std::optional<AbstractValue> call_builtin(std::string_view function, NodeId node);
  AbstractValue call_on_container(const AbstractValue& container, std::string_view method,
                                  NodeId node);
  std::optional<AbstractValue> call_on_parser(const AbstractValue& parser, std::string_view method,
                                              NodeId node);
  void update_dict(const AbstractValue& dict, NodeId node);
  void evaluate_arguments(NodeId node, bool only_read);
  AbstractValue construct(Object::Origin origin, std::string class_name, NodeId node);
  void note_parsed_classes(const AbstractValue& classes, Object& parser);
  AbstractValue add_object(Object object);

  const Tree& tree_;
  Scopes scopes_;
  Containers containers_;
  Program program_;
  std::vector<Scopes::Place> made_at_;                     // of each object
  std::map<ObjectId, std::vector<AbstractValue>> parsed_;  // what each parser returns
  std::deque<Deferred> deferred_;
  Guard guard_ = Guard::none;
  std::optional<std::size_t> owner_;  // the class whose method this is
};

[[nodiscard]] inline AbstractValue abstract_symbol(std::string symbol) {
  return {AbstractValue::Is::symbol, 0, std::move(symbol)};
}
[[nodiscard]] inline std::string_view symbol_of(const AbstractValue& abstract) {
  return abstract.is == AbstractValue::Is::symbol ? abstract.value.text() : "";
}
[[nodiscard]] inline AbstractValue abstract_constant(std::optional<Value> value) {
  return value ? AbstractValue{AbstractValue::Is::constant, 0, std::move(*value)} : AbstractValue();
}
[[nodiscard]] inline const std::string* string_of(const AbstractValue& abstract) {
  return abstract.is == AbstractValue::Is::constant ? abstract.value.string() : nullptr;
}

}  // namespace trainargs::python
