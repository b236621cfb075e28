// What each name stands for at the place that the evaluator has reached.
#pragma once

#include <deque>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "syntax/python/tree.h"

namespace trainargs::python {

/// What an expression is known to be.
struct AbstractValue {
  enum class Is : std::uint8_t { unknown, constant, symbol, container, object };
  Is is = Is::unknown;
  std::uint32_t id = 0;  // of a container or an object
  Value value{};         // a constant, or a symbol's text
};

struct Binding {
  AbstractValue abstract;
  NodeId from = 0;          // the code that made the value
  bool is_guarded = false;  // whether it is made at all depends on a version
  NodeId site = 0;          // see Definitions
  std::uint32_t block = 0;
};

class Scopes {
 public:
  using ScopeId = std::uint32_t;
  using BlockId = std::uint32_t;
  struct NameHash {
    [[nodiscard]] std::size_t operator()(std::string_view name) const noexcept;
  };
  using Names = std::unordered_map<std::string_view, std::vector<Binding>, NameHash>;

  enum class Type : std::uint8_t {
    immediate,   // a module or a comprehension
    class_body,  // its names are hidden from the scopes within
    function,    // runs at any later time
  };

  /// Where the evaluator stands.
  struct Place {
    ScopeId scope = 0;
    BlockId block = 0;
    BlockId loop = 0;  // the innermost around it
  };

  struct Found {
    const std::vector<Binding>* bindings = nullptr;
    bool from_function = false;
  };

  Scopes();

  [[nodiscard]] const Place& place() const { return place_; }
  void enter_scope(Type type, ScopeId parent);
  /// A block that may not run.
  BlockId enter_block(bool is_loop = false);
  /// Closes the current block, and goes back to an earlier place.
  void leave(const Place& outer);
  /// What a hidden block binds does not reach the current place: it is another branch, or returns.
  void hide(BlockId block, bool hidden) { blocks_[block].is_hidden = hidden; }

  void bind(std::string_view name, Binding binding);
  /// A `global` or `nonlocal` statement names it, so any call may change it.
  void distrust(std::string_view name) { distrusted_.insert(name); }

  /// Every binding of the name in the nearest scope that has one; null if none has.
  [[nodiscard]] const std::vector<Binding>* bindings(std::string_view name) const;
  /// Unknown unless every binding that can reach this place agrees.
  [[nodiscard]] AbstractValue look_up(std::string_view name) const {
    return look_up(name, find(name));
  }
  /// Its two steps, for a caller that needs the bindings too.
  [[nodiscard]] Found find(std::string_view name) const;
  [[nodiscard]] AbstractValue look_up(std::string_view name, const Found& found) const;
  /// Of the bindings that can reach this place. It holds until the next call.
  [[nodiscard]] std::span<const NodeId> sites_reaching(std::string_view name, const Found& found);
  [[nodiscard]] const Names& names() const { return scopes_[place_.scope].names; }

 private:
  struct Scope {
    Type type;
    ScopeId parent;
    Names names{};
  };
  struct Block {
    BlockId parent;
    bool is_open = true;
    bool is_hidden = false;
  };

  [[nodiscard]] bool is_hidden(BlockId block) const;

  std::deque<Scope> scopes_;
  std::vector<Block> blocks_;
  std::unordered_set<std::string_view> distrusted_;
  Place place_;
  std::vector<NodeId> sites_;
};

}  // namespace trainargs::python
