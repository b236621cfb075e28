#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "base/failure.h"
#include "base/value.h"

namespace trainargs {

/// Builds the tree from the events of a JSON or YAML parser, within the limits.
class TreeBuilder {
 public:
  explicit TreeBuilder(Diagnostics& findings) : findings_(findings) {}

  void open(Value container);
  /// The finished container, with duplicate keys reported and merged. Pass it on to add.
  [[nodiscard]] Value close(std::uint32_t end);
  void key(std::string_view name, const Span& span);
  /// Takes back the key that waits for its value.
  void drop_key();
  /// `add` does not charge the budget: containers were charged as they were filled.
  void add(Value value);
  void add_scalar(Value value);

  [[nodiscard]] bool wants_key() const;
  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  [[nodiscard]] ExpansionBudget& budget() { return budget_; }
  [[nodiscard]] Value take_root() { return std::exchange(root_, {}); }

 private:
  struct Open {
    Value container;
    bool has_key = false;
  };

  Diagnostics& findings_;
  ExpansionBudget budget_;
  std::vector<Open> open_;
  Value root_;
};

/// Keeps the last value of each key, and reports the others. `path` leads to the mapping.
void report_duplicates(Mapping& mapping, std::string_view path, Diagnostics& findings);

}  // namespace trainargs
