// argparse and HfArgumentParser.
#include "project/evaluator/evaluator.h"
#include "project/evaluator/parser_methods.h"

namespace trainargs::python {

void Evaluator::note_parsed_classes(const AbstractValue& classes, Object& parser) {
  const Container* list = containers_.find(classes);
  if (!list || list->is_open) {
    parser.parsed_classes.emplace_back(symbol_of(classes));
    return;
  }
  containers_.note_read(classes);
  for (const Item& item : list->items) parser.parsed_classes.emplace_back(symbol_of(item.abstract));
}

std::optional<AbstractValue> Evaluator::call_on_parser(const AbstractValue& parser,
                                                       std::string_view method, NodeId node) {
  if (parser.is != AbstractValue::Is::object) return std::nullopt;
  const auto object = [&]() -> Object& { return program_.objects[parser.id]; };
  if (among({"add_argument_group", "add_mutually_exclusive_group"}, method)) return parser;
  if (method == "add_argument") {
    for (const NodeId argument : tree_.children(node, 1)) {
      const bool is_keyword = tree_.kind(argument) == Kind::keyword;
      const AbstractValue flag = read(is_keyword ? tree_.child(argument, 1) : argument);
      if (is_keyword) continue;
      if (!string_of(flag)) object().takes_other_flags = true;
      if (flag.value.text().starts_with("--")) {
        object().added_flags.insert(with_underscores(std::string(flag.value.text().substr(2))));
      }
    }
    return AbstractValue();
  }
  if (object().parsed_classes.empty()) return std::nullopt;
  const bool reads_file = fills_from_file(method);
  const bool returns_classes = reads_file || fills_from_flags(method);
  // Each argument of these either tolerates other flags, or replaces the command line.
  const bool is_plain =
      returns_classes ? reads_file || tree_.child(node, 1) == 0 : method == "set_defaults";
  if (!is_plain) object().takes_other_flags = true;
  if (!returns_classes) return std::nullopt;
  evaluate_arguments(node, true);
  // One parser gives the same objects in every branch, so that a name bound in each is known.
  const auto [entry, is_new] = parsed_.try_emplace(parser.id);
  if (is_new) {
    for (const std::string& symbol : std::vector(object().parsed_classes)) {
      entry->second.push_back(symbol.empty() ? AbstractValue()
                                             : add_object({Object::Origin::parsed, symbol}));
    }
  }
  AbstractValue results = containers_.make(node, false);
  for (const AbstractValue& abstract : entry->second) containers_.put(results, {abstract, node});
  return results;
}

}  // namespace trainargs::python
