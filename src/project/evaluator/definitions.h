// Which bindings each use of a name can see.
//
// A binding is known by its site: the name in an assignment, a parameter or a definition, or the
// path of an import. The site 0 stands for bindings that are not listed.
#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "syntax/python/tree.h"

namespace trainargs::python {

class Definitions {
 public:
  explicit Definitions(std::size_t nodes = 0) : of_use_(nodes) {}

  void note_use(NodeId use, std::span<const NodeId> sites) { of_use_[use] = store(sites); }
  void note_top_level(std::string_view name, std::span<const NodeId> sites) {
    top_level_.emplace_back(name, store(sites));
  }

  /// None for a builtin, or for a name that only a star import can have bound.
  [[nodiscard]] std::span<const NodeId> reaching(NodeId use) const { return load(of_use_[use]); }
  /// What another module sees of the name.
  [[nodiscard]] std::span<const NodeId> top_level(std::string_view name) const;

 private:
  /// Most uses see one site, which then is the handle itself.
  using Handle = NodeId;
  static constexpr Handle kListed = 1U << 31U;

  Handle store(std::span<const NodeId> sites);
  [[nodiscard]] std::span<const NodeId> load(const Handle& handle) const;

  std::vector<Handle> of_use_;
  std::vector<std::pair<std::string_view, Handle>> top_level_;
  std::vector<NodeId> lists_;  // each is a count, then that many sites
};

}  // namespace trainargs::python
