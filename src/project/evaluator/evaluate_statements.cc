#include <algorithm>
#include <utility>

#include "project/evaluator/evaluator.h"
#include "project/evaluator/guards.h"

namespace trainargs::python {

void Evaluator::run_block(NodeId block) {
  const Guard outer = guard_;  // an early return may guard the rest of the block
  for (const NodeId statement : tree_.children(block)) {
    run_statement(statement);
    if (caps_version(tree_, statement)) guard_ = std::max(guard_, Guard::catch_all);
  }
  guard_ = outer;
}

void Evaluator::run_statement(NodeId node) {
  program_.guards[node] = guard_;
  const NodeId first = tree_.child(node);
  switch (tree_.kind(node)) {
    case Kind::assignment: {
      const NodeId value = tree_.last_child(node);
      const AbstractValue abstract = evaluate(value);
      for (const NodeId target : tree_.children(node)) {
        if (target != value) assign(target, abstract, value);
      }
      return;
    }
    case Kind::annotated: {
      const NodeId value = tree_.child(node, 2);
      if (tree_.kind(value) != Kind::absent) assign(first, evaluate(value), value);
      return;
    }
    case Kind::augmented:
      containers_.spoil(evaluate(first));
      give_away(evaluate(tree_.child(node, 1)));
      return assign(first, {}, tree_.child(node, 1));
    case Kind::deletion:
      if (tree_.kind(first) == Kind::subscript) containers_.spoil(evaluate(tree_.child(first)));
      if (tree_.kind(first) != Kind::attribute) assign(first, {}, 0);
      return;
    case Kind::import:
    case Kind::import_from: return run_import(node);
    case Kind::branches: return run_branches(node);
    case Kind::loop: return run_loop(node);
    case Kind::try_statement: return run_try(node);
    case Kind::with: return run_with(node);
    case Kind::match: return run_match(node);
    case Kind::function: return define_function(node, std::nullopt);
    case Kind::class_definition: return define_class(node);
    case Kind::returns: return give_away(evaluate(first));
    case Kind::magic:
      if (tree_.text_of(node).starts_with('?')) return;
      program_.shell.push_back({tree_.span(node), scopes_.place().block != 0});
      return;
    case Kind::global:
    case Kind::string: return;
    default: read(node);
  }
}

Scopes::BlockId Evaluator::run_branch(NodeId block, Guard guard) {
  const Scopes::Place outer = scopes_.place();
  const Guard outer_guard = std::exchange(guard_, std::max(guard_, guard));
  const Scopes::BlockId id = scopes_.enter_block();
  run_block(block);
  scopes_.leave(outer);
  guard_ = outer_guard;
  return id;
}

void Evaluator::run_branches(NodeId node) {
  const Guard outer = guard_;
  bool guards_the_rest = false;
  std::vector<Scopes::BlockId> going_on;
  for (NodeId test = tree_.child(node); test != 0; test = tree_[tree_[test].next].next) {
    const NodeId block = tree_[test].next;
    if (probes_version(tree_, scopes_, test)) guard_ = Guard::deliberate;
    read(test);
    const Scopes::BlockId id = run_branch(block, guard_);
    scopes_.hide(id, true);
    if (!leaves(tree_, block)) {
      going_on.push_back(id);
    } else if (tree_.kind(tree_.last_child(block)) != Kind::raises) {
      guards_the_rest = guard_ != outer;
    }
  }
  for (const Scopes::BlockId id : going_on) scopes_.hide(id, false);
  if (!guards_the_rest) guard_ = outer;
}

/// On its second turn a loop sees what its first has bound.
void Evaluator::forget_what_is_bound_in(NodeId node) {
  const auto forget = [&](NodeId target) {
    const Kind kind = tree_.kind(target);
    if (kind == Kind::name || kind == Kind::tuple || kind == Kind::list) assign(target, {}, 0);
  };
  const Kind kind = tree_.kind(node);
  if (kind == Kind::function || kind == Kind::class_definition) return;
  if (kind == Kind::annotated || kind == Kind::augmented || kind == Kind::walrus ||
      kind == Kind::loop) {
    forget(tree_.child(node));
  }
  for (const NodeId child : tree_.children(node)) {
    if (kind == Kind::assignment && tree_[child].next != 0) forget(child);
    if (tree_[child].first != 0) forget_what_is_bound_in(child);
  }
}

void Evaluator::run_loop(NodeId node) {
  const Scopes::Place outer = scopes_.place();
  const bool is_while = tree_.kind(tree_.child(node)) == Kind::absent;
  if (!is_while) give_away(evaluate(tree_.child(node, 1)));
  scopes_.enter_block(true);
  forget_what_is_bound_in(node);
  if (is_while) read(tree_.child(node, 1));
  assign(tree_.child(node), {}, 0);
  run_block(tree_.child(node, 2));
  scopes_.leave(outer);
  run_branch(tree_.child(node, 3), Guard::none);
}

void Evaluator::run_try(NodeId node) {
  const NodeId handlers = tree_.child(node, 1);
  const Guard guard = guard_of_handlers(tree_, handlers);
  const std::size_t first_object = program_.objects.size();
  run_branch(tree_.child(node), guard);
  const std::size_t first_fallback = program_.objects.size();
  for (const NodeId handler : tree_.children(handlers)) {
    if (const NodeId name = tree_.child(handler, 1); tree_.kind(name) == Kind::name) {
      bind(name, {});
    }
    run_branch(tree_.child(handler, 2), Guard::deliberate);  // it runs only where the body fails
  }
  // A handler that calls the same class again shows what the `try` is for.
  constexpr std::size_t kMostCompared = 16;
  const std::span objects(program_.objects);
  const std::span fallbacks = objects.subspan(first_fallback);
  for (Object& tried : objects.subspan(first_object, first_fallback - first_object)) {
    for (const Object& fallback : fallbacks.first(std::min(fallbacks.size(), kMostCompared))) {
      if (tried.class_name == fallback.class_name) tried.guard = Guard::deliberate;
    }
  }
  run_branch(tree_.child(node, 2), guard == Guard::deliberate ? guard : Guard::none);
  run_block(tree_.child(node, 3));
}

void Evaluator::run_with(NodeId node) {
  bool may_fail = false;
  for (const NodeId item : tree_.children(tree_.child(node))) {
    may_fail = may_fail || expects_failure(tree_, tree_.child(item));
    read(tree_.child(item));
    assign(tree_.child(item, 1), {}, 0);
  }
  if (may_fail) {
    run_branch(tree_.child(node, 1), Guard::deliberate);
  } else {
    run_block(tree_.child(node, 1));
  }
}

void Evaluator::run_match(NodeId node) {
  const bool probes = probes_version(tree_, scopes_, tree_.child(node));
  give_away(evaluate(tree_.child(node)));
  for (const NodeId branch : tree_.children(node, 1)) {
    assign(tree_.child(branch), {}, 0);
    read(tree_.child(branch, 1));
    run_branch(tree_.child(branch, 2), probes ? Guard::deliberate : Guard::none);
  }
}

void Evaluator::run_import(NodeId node) {
  const bool has_from = tree_.kind(node) == Kind::import_from;
  const std::string_view module = has_from ? tree_.text_of(tree_.child(node)) : "";
  for (const NodeId alias : tree_.children(node, has_from ? 1 : 0)) {
    const std::string_view path = tree_.text_of(tree_.child(alias));
    const bool is_renamed = tree_.kind(tree_.child(alias, 1)) == Kind::name;
    const NodeId site = tree_.child(alias, is_renamed ? 1 : 0);
    const std::string_view whole = has_from ? module : path;
    const std::string_view package = whole.substr(0, whole.find('.'));
    if (!program_.packages.contains(package)) program_.packages.emplace(package);
    if (path == "*") {
      program_.star_imports.emplace_back(module);
    } else if (has_from) {
      bind(site, abstract_symbol(concat(module, module.ends_with('.') ? "" : ".", path)));
    } else {
      bind(site, abstract_symbol(std::string(is_renamed ? path : package)));
    }
  }
}

}  // namespace trainargs::python
