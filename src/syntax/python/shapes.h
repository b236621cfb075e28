// Questions about the shape of a tree, which need no names resolved.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "syntax/python/tree.h"

namespace trainargs::python {

/// `c` for `a.b.c` and for `a.b.c(...)`; empty for what has no name.
[[nodiscard]] std::string_view final_name(const Tree& tree, NodeId expression);

/// The `c` of `a.b.c(...)`, or else the whole callee.
[[nodiscard]] NodeId name_of_callee(const Tree& tree, NodeId call);

/// The `a.b` of `a.b.c(...)`; 0 if the call is of no attribute.
[[nodiscard]] NodeId receiver_of(const Tree& tree, NodeId call);

/// The value of the call's keyword; 0 if it has none.
[[nodiscard]] NodeId keyword_value(const Tree& tree, NodeId call, std::string_view name);

/// How many siblings stand before the node.
[[nodiscard]] std::size_t position_of(const Tree& tree, NodeId node);

/// What a string literal says; nothing for any other node.
[[nodiscard]] std::optional<std::string> literal_text(const Tree& tree, NodeId node);

/// Whether the expression is assigned to or deleted.
[[nodiscard]] bool is_target(const Tree& tree, NodeId expression);

[[nodiscard]] bool has_decorator(const Tree& tree, NodeId definition, std::string_view name);

/// The class whose method the function is; else 0.
[[nodiscard]] NodeId class_of_method(const Tree& tree, NodeId function);

/// The function of that name in the body of a class; else 0.
[[nodiscard]] NodeId method_of(const Tree& tree, NodeId class_definition, std::string_view name);

/// Whether a method gets its instance in this parameter.
[[nodiscard]] bool is_self(const Tree& tree, NodeId parameter);

/// Each `super().name(...)` in the function.
[[nodiscard]] std::vector<NodeId> super_calls_in(const Tree& tree, NodeId function,
                                                 std::string_view name = "__init__");

}  // namespace trainargs::python
