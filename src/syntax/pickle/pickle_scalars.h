// Python objects that stand for a single JSON value.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/value.h"
#include "syntax/pickle/pickle_graph.h"

namespace trainargs::pickle {

/// An integer of any size, from its little-endian two's complement.
[[nodiscard]] Value big_integer_value(std::string_view bytes);

/// The value of `name(*arguments)` if that is an enum member, a path, a device or a numpy scalar.
[[nodiscard]] std::optional<Value> scalar_object(const Graph& graph, std::string_view name,
                                                 std::span<const NodeId> arguments);

/// Throws ReadFailure unless the node's text is UTF-8.
void require_utf8(const Node& node);
[[nodiscard]] inline std::string_view checked_text(const Node& node) {
  require_utf8(node);
  return node.text;
}

}  // namespace trainargs::pickle
