// Follows a tree from the top and runs nothing. What it cannot be sure of is unknown.
// Its parts are in evaluate_*.cc.
#pragma once

#include <deque>
#include <span>

#include "python/containers.h"
#include "python/program.h"
#include "python/scopes.h"

namespace trainargs::python {

/// The blocks run one after the other.
[[nodiscard]] Program evaluate(const Tree& tree, std::span<const NodeId> blocks);

class Evaluator {
 public:
  Evaluator(const Tree& tree, Hindsight& hindsight)
      : tree_(tree), containers_(tree, scopes_, hindsight) {}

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
  void run_attempt(NodeId node);
  void run_with(NodeId node);
  void run_match(NodeId node);
  void run_import(NodeId node);
  void bind(std::string_view name, Thing thing, NodeId from = 0);
  void assign(NodeId target, const Thing& thing, NodeId from);
  void assign_attribute(NodeId target, const Thing& thing, NodeId from);

  // Definitions
  Guard run_decorators(NodeId decorators);
  void define_function(NodeId node, std::optional<std::size_t> owner);
  void run_function(const Deferred& deferred);
  Thing parameter(NodeId node);
  void define_class(NodeId node);
  void define_member(NodeId node, std::size_t owner);
  Value field_default(NodeId node, ClassDefinition& definition);

  // Expressions
  Thing evaluate(NodeId node);
  /// Evaluates for code that only reads the result, or that may do anything with it.
  Thing read(NodeId node);
  void give_away(const Thing& thing);
  Thing name(NodeId node);
  Thing attribute(const Thing& owner, NodeId name_node);
  Thing subscript(NodeId node);
  Thing strings(NodeId node);
  Thing sequence(NodeId node);
  Thing dict(NodeId node);
  void put_under_key(const Thing& dict, NodeId key, const Thing& thing, NodeId from);
  Thing binary(NodeId node);
  Thing conditional(NodeId node);
  void comprehension(NodeId node);

  // Calls
  Thing call(NodeId node);
  std::optional<Thing> call_builtin(std::string_view function, NodeId node);
  Thing call_on_container(const Thing& container, std::string_view method, NodeId node);
  std::optional<Thing> call_on_parser(const Thing& parser, std::string_view method, NodeId node);
  void update_dict(const Thing& dict, NodeId node);
  void evaluate_arguments(NodeId node, bool only_read);
  Thing construct(Object::Origin origin, std::string class_name, NodeId node);
  void note_parsed_classes(const Thing& classes, Object& parser);
  Thing add_object(Object object);

  const Tree& tree_;
  Scopes scopes_;
  Containers containers_;
  Program program_;
  std::vector<Scopes::Place> made_at_;             // of each object
  std::map<ObjectId, std::vector<Thing>> parsed_;  // what each parser returns
  std::deque<Deferred> deferred_;
  Guard guard_ = Guard::none;
  std::optional<std::size_t> owner_;  // the class whose method this is
};

[[nodiscard]] inline Thing symbol_thing(std::string symbol) {
  return {Thing::Is::symbol, 0, std::move(symbol)};
}
[[nodiscard]] inline std::string_view symbol_of(const Thing& thing) {
  return thing.is == Thing::Is::symbol ? thing.value.text() : "";
}
[[nodiscard]] inline Thing constant_thing(std::optional<Value> value) {
  return value ? Thing{Thing::Is::constant, 0, std::move(*value)} : Thing();
}
[[nodiscard]] inline const std::string* string_of(const Thing& thing) {
  return thing.is == Thing::Is::constant ? thing.value.string() : nullptr;
}

}  // namespace trainargs::python
