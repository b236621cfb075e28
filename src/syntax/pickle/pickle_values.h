#pragma once

#include <string>
#include <string_view>

#include "base/value.h"
#include "syntax/pickle/pickle_graph.h"

namespace trainargs::pickle {

/// The label of the unknown that stands for a tensor.
inline constexpr std::string_view kTensor = "torch.Tensor";

/// The tree that the graph stands for. The root's attributes become a mapping; whatever JSON cannot
/// express below it becomes an unknown. Throws ReadFailure past the limits.
[[nodiscard]] Value to_value(const Graph& graph, NodeId root, std::size_t pickle_bytes);

/// "module.Class" for an object, "dict" for a dict.
[[nodiscard]] std::string class_of(const Graph& graph, NodeId id);

}  // namespace trainargs::pickle
