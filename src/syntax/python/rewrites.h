// Changes to the structure of Python code. Each keeps the comments and follows the layout around.
#pragma once

#include <string>
#include <vector>

#include "syntax/editor.h"
#include "syntax/python/tree.h"

namespace trainargs::python {

using Lines = std::vector<std::string>;

/// The innermost statement that the node is part of, and the outermost.
[[nodiscard]] NodeId statement_of(const Tree& tree, NodeId node);
[[nodiscard]] NodeId top_statement_of(const Tree& tree, NodeId node);

/// One step of indentation, as the file has it.
[[nodiscard]] std::string_view indent_step(const Tree& tree);

[[nodiscard]] Splice replace_node(const Tree& tree, NodeId node, std::string text);
/// The expression's text, in parentheses unless it binds as tightly as a call.
[[nodiscard]] std::string as_operand(const Tree& tree, NodeId expression);

// These give no splices where the statement shares its line. The lines get its indentation.
[[nodiscard]] Splices insert_before(const Tree& tree, NodeId statement, const Lines& lines);
/// For a statement without a block.
[[nodiscard]] Splices insert_after(const Tree& tree, NodeId statement, const Lines& lines);
[[nodiscard]] Splices replace_statement(const Tree& tree, NodeId statement, const Lines& lines);
/// It leaves a `pass` if the block would be empty.
[[nodiscard]] Splices remove_statement(const Tree& tree, NodeId statement);

/// Of a call's arguments, a function's parameters or the names of an import.
[[nodiscard]] Splices remove_element(const Tree& tree, NodeId element);
/// Puts more after the element. Each gets a line of its own if the element has one, or if one of
/// them is a comment, which stands for those after it.
[[nodiscard]] Splices add_elements_after(const Tree& tree, NodeId element, const Lines& texts);
/// After the last of the call's arguments, if it has any.
[[nodiscard]] Splices add_arguments(const Tree& tree, NodeId call, const Lines& texts);

/// The text of a literal. Strings get the quotes of `like`, if it is one.
[[nodiscard]] std::string python_literal(const Value& value, std::string_view like = {});

}  // namespace trainargs::python
