// The parsers of a module, and what becomes of names that they do not know.
#include <algorithm>

#include "project/evaluator/parser_methods.h"
#include "project/flow/flow.h"
#include "project/index/training.h"
#include "syntax/python/shapes.h"

namespace trainargs::python {
namespace {

bool reads_flags(std::string_view method) {
  return fills_from_flags(method) || among({"parse_args", "parse_known_args"}, method);
}

bool is_under_main(const Tree& tree, NodeId node) {
  for (node = tree.around(node, Kind::branches); node != 0;
       node = tree.around(node, Kind::branches)) {
    const std::string_view test = tree.text_of(tree.child(node));
    if (contains(test, "__name__") && contains(test, "__main__")) return true;
  }
  return false;
}

/// Whether the project's classes in the lineage call such a method anywhere.
bool own_code_calls(const Lineage& lineage, bool (*is_sought)(std::string_view)) {
  for (std::size_t i = 0; i < lineage.own.size(); ++i) {
    const Tree& tree = lineage.homes[i]->tree;
    for (NodeId node = tree.child(lineage.own[i]->node, 1); node < lineage.own[i]->node; ++node) {
      if (tree.kind(node) == Kind::call && is_sought(final_name(tree, node))) return true;
    }
  }
  return false;
}

class ParserFinder {
 public:
  ParserFinder(Flow& flow, Training& training)
      : flow_(flow), training_(training), module_(*training.module) {}

  void run() {
    for (const Object& object : module_.program.objects) {
      if (object.origin != Object::Origin::call || !may_make_parser(object)) continue;
      for (const Referent& made : flow_.values({&module_, object.node})) {
        if (made.lineage && std::ranges::any_of(made.lineage->outside, is_dataclass_parser)) {
          training_.parsers.push_back(describe(made));
          for (const ClassDefinition* own : made.lineage->own)
            methods_.insert(own->members.begin(), own->members.end());
        }
      }
    }
    const Tree& tree = module_.tree;
    for (NodeId node = 0; node < tree.nodes.size(); ++node) {
      if (receiver_of(tree, node) == 0) continue;
      const std::string_view method = final_name(tree, node);
      if (!method.starts_with("parse") && !methods_.contains(method)) continue;
      for (const Referent& parser : flow_.values({&module_, receiver_of(tree, node)})) {
        if (parser.is == Referent::Is::instance && parser.made == Referent::Made::called)
          note_parsing({&module_, node}, parser, method);
      }
    }
  }

 private:
  /// A parser's first argument is a class, or a list of them.
  bool may_make_parser(const Object& call) {
    if (is_dataclass_parser(call.class_name) || local_class(call.class_name)) return true;
    const Spot first = Spot{&module_, call.node}.child(1);
    const Spot given = first.kind() == Kind::keyword ? first.child(1) : first;
    const Spot one =
        given.kind() == Kind::tuple || given.kind() == Kind::list ? given.child() : given;
    const std::string_view name =
        one.kind() == Kind::call ? "" : final_name(module_.tree, one.node);
    return names_a_class(name) || contains(call.class_name, "Parser");
  }

  DataclassParser describe(const Referent& parser) {
    const Spot call = spot_of(parser);
    DataclassParser described{call.module, call.tree().span(name_of_callee(call.tree(), call.node)),
                              *parser.lineage};
    for (const Referents& position : flow_.classes_of_parser(parser)) {
      for (const Referent& one : position) {
        const std::shared_ptr<const Lineage> lineage = flow_.lineage_of_class(one);
        if (lineage) described.classes.push_back(*lineage);
        described.knows_classes = described.knows_classes && lineage;
      }
    }
    described.knows_classes = described.knows_classes && !described.classes.empty();
    return described;
  }

  bool is_parser(Spot expression, const Referent& parser) {
    return std::ranges::count(flow_.values(expression), spot_of(parser), spot_of) > 0;
  }

  /// Notes the flags that are added through a variable, and follows it into the functions that it
  /// is given to. False if code that we cannot read may add more.
  bool note_added_flags(Spot variable, const Referent& parser, NameSet& flags,
                        std::set<std::pair<const Module*, std::string_view>>& seen) {
    const Tree& tree = variable.tree();
    if (variable.kind() != Kind::name || !seen.emplace(variable.module, variable.text()).second)
      return true;
    bool knows_all = true;
    for (const NodeId node : variable.module->named(variable.text())) {
      const Spot use = variable.at(node);
      const bool is_keyword = tree.is_child(node, Kind::keyword, 1);
      const bool is_owner = tree.is_child(node, Kind::attribute);
      const Spot call = is_keyword || is_owner ? use.parent().parent() : use.parent();
      const std::string_view method = is_owner ? final_name(tree, use.parent().node) : "";
      if (call.kind() != Kind::call || (is_owner && !method.starts_with("add_")) ||
          !is_parser(use, parser))
        continue;
      if (method == "add_argument") {
        knows_all = note_flags(call, flags) && knows_all;
        continue;
      }
      for (const Referent& callee : is_owner ? unknown_referent() : flow_.values(call.child())) {
        knows_all = knows_all && callee.is == Referent::Is::function;
        if (callee.is != Referent::Is::function) continue;
        const Spot parameters = spot_of(callee).child(2);
        for (const NodeId one : parameters.tree().children(parameters.node))
          knows_all =
              note_added_flags(parameters.at(one).child(), parser, flags, seen) && knows_all;
      }
    }
    return knows_all;
  }

  static bool note_flags(Spot call, NameSet& flags) {
    for (const NodeId argument : call.tree().children(call.node, 1)) {
      if (call.tree().kind(argument) == Kind::keyword) break;
      const std::optional<std::string> flag = literal_text(call.tree(), argument);
      if (!flag) return false;
      if (flag->starts_with("--")) flags.insert(with_underscores(flag->substr(2)));
    }
    return true;
  }

  /// `changed` if the call gives the switch another value than its default, which is `usual`.
  UnknownNames by_switch(Spot call, std::string_view name, std::size_t position,
                         std::string_view usual, UnknownNames changed) {
    const Referents given = flow_.argument(call, name, position);
    if (given.empty()) return UnknownNames::refused;
    if (given.size() > 1 || !among({"True", "False"}, given[0].symbol)) return UnknownNames::unsure;
    return given[0].symbol == usual ? UnknownNames::refused : changed;
  }

  void note_library_method(Spot call, std::string_view method, Parsing& parsing) {
    using enum UnknownNames;
    if (fills_from_file(method)) {
      parsing.file = by_switch(call, "allow_extra_keys", 1, "False", dropped);
      const std::string_view parameter = method == "parse_dict"        ? "args"
                                         : method == "parse_json_file" ? "json_file"
                                                                       : "yaml_file";
      const Referents given = flow_.argument(call, parameter, 0);
      const bool is_loaded = given.size() == 1 && given[0].is == Referent::Is::loaded;
      parsing.file_name = is_loaded ? given[0].symbol : file_named_by(given);
      const auto is_edited = [](const Referent& one) { return one.is_changed; };
      if (std::ranges::any_of(given, is_edited)) parsing.file = unsure;
      if (is_loaded && given[0].is_filtered) parsing.file = dropped;
      return;
    }
    parsing.flags = method == "parse_known_args" ? handed_back
                    : method == "parse_args"
                        ? refused
                        : by_switch(call, "return_remaining_strings", 1, "False", handed_back);
    if (method == "parse_args_and_config") {  // TRL's, which reads the file after `--config`
      parsing.file = parsing.flags != refused
                         ? parsing.flags
                         : by_switch(call, "fail_with_unknown_args", 2, "True", dropped);
    }
    const bool has_other_words = !flow_.argument(call, "args", 0).empty() ||
                                 module_.program.touches_argv ||
                                 parsing.parser.module->program.touches_argv;
    if (has_other_words) parsing.flags = unsure;
  }

  void note_parsing(Spot call, const Referent& parser, std::string_view method) {
    const Lineage& lineage = *parser.lineage;
    const bool is_known = std::ranges::any_of(lineage.outside, is_dataclass_parser);
    const bool is_own = own_method(lineage, method).has_value();
    // Another package's copy of the parser has the same methods.
    const bool is_copy =
        among({"parse_args_into_dataclasses", "parse_json_file", "parse_yaml_file"}, method);
    if (!is_copy && !(is_known && (is_own || reads_flags(method) || fills_from_file(method))))
      return;
    Parsing parsing{describe(parser), call.tree().span(name_of_callee(call.tree(), call.node)),
                    std::max(module_.guard_at(call.node), parser.guard),
                    is_under_main(call.tree(), call.node)};
    if (is_own) {
      if (reads_flags(method) || own_code_calls(lineage, reads_flags))
        parsing.flags = UnknownNames::unsure;
      if (fills_from_file(method) || own_code_calls(lineage, fills_from_file))
        parsing.file = UnknownNames::unsure;
    } else {
      note_library_method(call, method, parsing);
    }
    std::set<std::pair<const Module*, std::string_view>> seen;
    NameSet& added = parsing.parser.added_flags;
    bool knows_flags = note_added_flags(call.child().child(), parser, added, seen);
    const Spot made = spot_of(parser);
    if (made.parent().kind() == Kind::assignment)
      knows_flags = note_added_flags(made.parent().child(), parser, added, seen) && knows_flags;
    if (const Object* object = made.module->object_at(made.node))  // with those of its groups
      added.insert(object->added_flags.begin(), object->added_flags.end());
    if (parsing.flags == UnknownNames::refused &&
        (!knows_flags || !is_known || !lineage.own.empty()))
      parsing.flags = UnknownNames::unsure;
    if (parsing.flags || parsing.file) training_.parsings.push_back(std::move(parsing));
  }

  Flow& flow_;
  Training& training_;
  const Module& module_;
  NameSet methods_;  // of the subclasses of parsers that the module makes
};

}  // namespace

void find_parsers(Flow& flow, Training& training) { ParserFinder(flow, training).run(); }

}  // namespace trainargs::python
