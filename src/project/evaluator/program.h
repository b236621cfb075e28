// What Python code does with classes, as far as that is certain without running it.
//
// A class is named by a symbol: "transformers.TrainingArguments" or ".args.Mine" as it was
// imported, "*.Name" if only a star import can have bound it, and "#2" for Program::classes[2].
// The empty symbol is a class that is not known.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/cell.h"
#include "base/diagnostic.h"
#include "base/text.h"
#include "project/evaluator/definitions.h"

namespace trainargs::python {

/// What the code around a place says about failure there, weakest first.
enum class Guard : std::uint8_t {
  none,
  catch_all,   // `except Exception` goes on, or the code has asked for an old version
  deliberate,  // a test of the version, `except TypeError` or `pytest.raises`
};

/// `object.name = value`. The value is an unknown unless the assignment always follows the making.
struct Assignment {
  Entry entry;
  Guard guard;
};

using ObjectId = std::uint32_t;

/// An instance of a class.
struct Object {
  enum class Origin : std::uint8_t {
    call,
    base_call,  // `super().__init__(...)` in the class
    parsed,     // by an HfArgumentParser
    self,
  };

  Origin origin = Origin::call;
  std::string class_name;
  Span span{};  // of the class's name in a call
  Guard guard = Guard::none;
  NodeId node = 0;  // of the call

  // A value that is not known is an unknown. One of Form::plain is an expression that may be
  // removed but not replaced, and a span of Form::block cannot be edited at all.
  List positional{};
  Mapping keywords{};
  bool is_partial = false;  // a `*` or `**` passes more
  /// The arguments that are objects, by keyword or by position ("0", "1").
  std::map<std::string, ObjectId, std::less<>> linked{};

  std::vector<Assignment> assignments{};
  bool is_passed_on = false;  // to a function, which may do anything with it

  // Of an argument parser:
  std::vector<std::string> parsed_classes{};
  NameSet added_flags{};           // without dashes
  bool takes_other_flags = false;  // it tolerates them, or adds some that are not known
};

struct ClassDefinition {
  std::string name;
  NodeId node = 0;
  std::vector<std::string> bases{};
  bool is_dataclass = false;
  bool is_decorated = false;  // by something else, which may change it
  Mapping fields{};           // the annotated names, with their defaults
  NameSet fields_without_init{};
  NameSet members{};            // its methods, other class variables, and what it sets on `self`
  NameSet init_parameters{};    // of its own `__init__`
  NameSet flag_aliases{};       // from the metadata of its fields
  bool init_takes_any = false;  // it has `**kwargs`
};

/// A notebook's `!command`, `%pip` or `%%bash` cell.
struct ShellText {
  Span span;
  bool is_conditional = false;
};

struct Program {
  std::vector<Object> objects;
  std::vector<ClassDefinition> classes;
  std::map<std::string, std::string, std::less<>> exports;  // a top-level name and its symbol
  std::vector<std::string> star_imports;
  NameSet packages;           // the first part of each import
  bool touches_argv = false;  // it changes `sys.argv`
  std::vector<ShellText> shell;
  Definitions definitions;
  std::vector<Guard> guards;  // by node, of each statement and expression that was followed
};

/// Parses the tree's text into it, and follows that. Throws ReadFailure.
[[nodiscard]] Program read_program(Tree& tree);

/// The same for cells, which run once each, from the top.
[[nodiscard]] Program read_cells(Tree& tree, std::span<const Cell> cells);

[[nodiscard]] inline std::string class_symbol(std::size_t index) {
  return concat("#", std::to_string(index));
}

/// By convention, and in every library that we know, a class's name starts with a capital.
[[nodiscard]] bool names_a_class(std::string_view symbol);

/// The index in Program::classes, if the symbol is one of those.
[[nodiscard]] std::optional<std::size_t> local_class(std::string_view symbol);

}  // namespace trainargs::python
