#pragma once

#include <string_view>

#include "syntax/pickle/pickle_graph.h"

namespace trainargs::pickle {

/// Runs the opcodes of one pickle (protocols 0 to 5) into `graph`, takes its bytes off the front of
/// `bytes`, and returns its root. Nothing is imported or called. Throws ReadFailure.
NodeId load(std::string_view& bytes, Graph& graph);

}  // namespace trainargs::pickle
