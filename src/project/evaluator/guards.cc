#include "project/evaluator/guards.h"

#include <algorithm>
#include <array>

namespace trainargs::python {
namespace {

bool names_a_probe(std::string_view spelled) {
  static constexpr std::array<std::string_view, 8> kProbes{
      "hasattr",         "signature",   "fields",         "__dataclass_fields__",
      "__annotations__", "co_varnames", "getfullargspec", "dir"};
  if (among(kProbes, spelled)) return true;
  const bool is_compound = spelled.find('_') != std::string_view::npos;
  while (!spelled.empty()) {
    const std::string_view word = spelled.substr(0, spelled.find('_'));
    spelled.remove_prefix(std::min(word.size() + 1, spelled.size()));
    if (word.empty() || ((word[0] | ' ') != 'v' && (word[0] | ' ') != 't')) continue;
    const std::string small = lower(word);
    if (among({"version", "versions", "ver"}, small) ||
        (is_compound && among({"transformers", "trl", "v4", "v5"}, small)))
      return true;
  }
  return false;
}

class Probing {
 public:
  Probing(const Tree& tree, const Scopes& scopes) : tree_(tree), scopes_(scopes) {}

  bool found_in(NodeId test) {
    constexpr std::size_t kUsualBreadth = 16;
    left_.reserve(kUsualBreadth);
    for (left_.emplace_back(test, 0); !left_.empty() && visited_ < kMostVisited;) {
      const auto [node, hops] = left_.back();
      left_.pop_back();
      if (visit(node, hops)) return true;
    }
    return false;
  }

 private:
  static constexpr std::size_t kMostVisited = 500;
  static constexpr int kMostHops = 3;

  bool visit(NodeId node, int hops) {
    if (tree_.kind(node) == Kind::attribute) {
      push(tree_.child(node), hops);
      return names_a_probe(tree_.text_of(tree_.child(node, 1)));
    }
    if (tree_.kind(node) != Kind::name) {
      for (const NodeId child : tree_.children(node, tree_.kind(node) == Kind::keyword ? 1 : 0)) {
        if (!push(child, hops)) break;
      }
      return false;
    }
    if (names_a_probe(tree_.text_of(node))) return true;
    const std::vector<Binding>* bindings = scopes_.bindings(tree_.text_of(node));
    if (!bindings || hops == kMostHops) return false;
    const Binding& last = bindings->back();
    if (last.abstract.is == AbstractValue::Is::object ||
        last.abstract.is == AbstractValue::Is::symbol)
      return false;
    push(last.from, hops + 1);
    return last.is_guarded && last.abstract.is == AbstractValue::Is::constant;
  }

  bool push(NodeId node, int hops) {
    left_.emplace_back(node, hops);
    return ++visited_ < kMostVisited;
  }

  const Tree& tree_;
  const Scopes& scopes_;
  std::vector<std::pair<NodeId, int>> left_;
  std::size_t visited_ = 0;
};

}  // namespace

bool probes_version(const Tree& tree, const Scopes& scopes, NodeId test) {
  return Probing(tree, scopes).found_in(test);
}

bool caps_version(const Tree& tree, NodeId statement) {
  if (tree.kind(statement) == Kind::try_statement) {
    for (const NodeId tried : tree.children(tree.child(statement))) {
      if (caps_version(tree, tried)) return true;
    }
  }
  if (tree.kind(statement) != Kind::call || final_name(tree, statement) != "require_version")
    return false;
  const std::string_view requirement = tree.text_of(tree.child(statement, 1));
  const std::vector<std::string_view> words = split(requirement, "\"'<=>! ");
  return !words.empty() && among({"transformers", "trl"}, words.front()) &&
         (contains(requirement, "<") || contains(requirement, "=="));
}

Guard guard_of_handlers(const Tree& tree, NodeId handlers) {
  Guard guard = Guard::none;
  for (const NodeId handler : tree.children(handlers)) {
    const std::string_view caught = tree.text_of(tree.child(handler));
    if (tree.kind(tree.last_child(tree.child(handler, 2))) == Kind::raises) {
      // It may raise only what it does not expect.
      if (tree[tree.child(tree.child(handler, 2))].next == 0 || !contains(caught, "TypeError"))
        continue;
    }
    for (const std::string_view type : split(caught, "(), \t\r\n")) {
      if (among({"TypeError", "AttributeError"}, type)) return Guard::deliberate;
      if (among({"Exception", "BaseException", "ValueError"}, type)) guard = Guard::catch_all;
    }
    if (caught.empty()) guard = Guard::catch_all;
  }
  return guard;
}

bool survives_failed_import(const Tree& tree, NodeId handlers) {
  for (const NodeId handler : tree.children(handlers)) {
    const std::string_view caught = tree.text_of(tree.child(handler));
    if (caught.empty() || contains(caught, "ImportError") || contains(caught, "Exception") ||
        contains(caught, "ModuleNotFoundError")) {
      return tree.kind(tree.last_child(tree.child(handler, 2))) != Kind::raises;
    }
  }
  return false;
}

bool expects_failure(const Tree& tree, NodeId expression) {
  const std::string_view name = final_name(tree, expression);
  return name.starts_with("assertRaises") ||
         among({"raises", "assert_raises", "suppress", "xfail", "expectedFailure"}, name);
}

bool leaves(const Tree& tree, NodeId block) {
  const NodeId last = tree.last_child(block);
  return tree.kind(last) == Kind::returns || tree.kind(last) == Kind::raises ||
         (tree.kind(last) == Kind::call &&
          among({"exit", "skip", "skipTest"}, final_name(tree, last)));
}

}  // namespace trainargs::python
