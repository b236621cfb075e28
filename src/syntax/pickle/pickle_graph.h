// What a pickle describes, with every name and call kept as inert data.
#pragma once

#include <cstdint>
#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "base/limits.h"

namespace trainargs::pickle {

using NodeId = std::uint32_t;
inline constexpr NodeId kAbsent = 0;

enum class Kind : std::uint8_t {
  none,
  boolean,
  integer,
  real,
  big_integer,  // text: little-endian two's complement
  decimal,      // text: digits, for an integer beyond 64 bits
  string,
  bytes,
  list,
  tuple,
  set,
  dict,
  global,    // head: the module, arguments: the name
  call,      // head: what would be called, arguments: its tuple
  external,  // a persistent id or an out-of-band buffer
};

struct Node {
  Kind kind = Kind::none;
  bool keyed = false;     // the items alternate between key and value
  bool has_room = false;  // after its items, up to the next power of two
  NodeId head = kAbsent;
  NodeId arguments = kAbsent;
  NodeId state = kAbsent;
  std::uint32_t first_item = 0;
  std::uint32_t item_count = 0;
  std::int64_t bits = 0;
  std::string_view text{};
};

/// Nodes refer to each other by id, since pickles share objects and may hold cycles. Their text
/// points into the pickle's bytes, which must outlive the graph.
class Graph {
 public:
  Graph();

  NodeId add(const Node& node);
  void append(NodeId container, std::span<const NodeId> items);
  [[nodiscard]] std::string_view keep(std::string text);

  [[nodiscard]] Node& operator[](NodeId id) { return nodes_[id]; }
  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  /// Valid until the next `append`.
  [[nodiscard]] std::span<const NodeId> items(NodeId container) const {
    return std::span(items_).subspan(nodes_[container].first_item, nodes_[container].item_count);
  }
  [[nodiscard]] NodeId first(NodeId container) const {
    return items(container).empty() ? kAbsent : items(container).front();
  }
  [[nodiscard]] std::span<const NodeId> globals() const { return globals_; }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes_.size()); }

  /// Whether it is a global that names a class of Transformers or Accelerate, as most do.
  [[nodiscard]] bool is_library_class(NodeId global) const;
  /// "module.name" for a global, with Python 2's module names made current; else empty.
  [[nodiscard]] std::string name(NodeId global) const;

 private:
  std::vector<Node> nodes_;
  std::vector<NodeId> items_;  // those of each container side by side
  std::size_t item_total_ = 0;
  std::vector<NodeId> globals_;
  std::forward_list<std::string> kept_;
};

/// Of at most 8 bytes. Inline, as it runs for nearly every opcode.
[[nodiscard]] inline std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return value;
}

}  // namespace trainargs::pickle
