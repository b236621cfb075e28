// Lists, tuples and dicts, which code may change after it has written them down.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "project/evaluator/scopes.h"

namespace trainargs::python {

struct Item {
  AbstractValue abstract;
  NodeId node = 0;  // of the value
  std::string key{};
  Span key_span{};
};

struct Container {
  NodeId node;
  bool is_dict;
  Scopes::Place made_at;
  std::vector<Item> items{};
  bool is_open = false;     // it may have more items
  bool is_spoiled = false;  // nothing is known of it any more
  bool was_read = false;    // a value was taken from it
  std::string user{};       // the class that it was given to
};

/// What only the whole program shows about its containers, each named by its node.
struct EscapeInfo {
  std::set<NodeId> unsure;  // changed in a function or a loop, so at any time
  std::set<NodeId> shared;  // other code reads it too, so its keys must not be edited
};

class Containers {
 public:
  Containers(const Tree& tree, const Scopes& scopes, EscapeInfo& escapes)
      : tree_(tree), scopes_(scopes), escapes_(escapes) {}

  AbstractValue make(NodeId node, bool is_dict);
  /// Null unless the value is a container of which something is known.
  [[nodiscard]] const Container* find(const AbstractValue& abstract) const;
  [[nodiscard]] const Item* find(const AbstractValue& dict, std::string_view key) const;

  /// Appends to a list, or sets a dict's key.
  void put(const AbstractValue& container, Item item);
  /// `{**from}`.
  void put_all(const AbstractValue& dict, const AbstractValue& from);
  void put_unknown(const AbstractValue& container);
  /// Code that we do not follow may change it.
  void spoil(const AbstractValue& abstract);
  /// Code other than a call of a class reads it.
  void share(const AbstractValue& abstract);
  void note_read(const AbstractValue& abstract);

  /// The item's value as `user` gets it now.
  [[nodiscard]] Value value_of(const Item& item, std::string_view user, bool editable = true,
                               std::size_t depth = 0);
  /// Adds a dict's entries as `user` gets them now. False if it may have more.
  bool append_entries(const AbstractValue& dict, std::string_view user, Mapping& out,
                      bool editable = true, std::size_t depth = 0);

  /// Whether a value was taken from a container before escapes had all to say about it.
  [[nodiscard]] bool needs_second_pass() const;

 private:
  [[nodiscard]] bool note_use(const AbstractValue& abstract, std::string_view user);
  /// Whether a change made here is sure to come between the making and any later use.
  bool is_followed(Container& container);

  const Tree& tree_;
  const Scopes& scopes_;
  EscapeInfo& escapes_;
  std::deque<Container> all_;
  std::size_t work_ = 0;  // items copied; containers that hold each other would multiply
};

}  // namespace trainargs::python
