// What a call gives.
#include <algorithm>

#include "project/evaluator/parser_methods.h"
#include "project/flow/flow.h"
#include "syntax/python/shapes.h"

namespace trainargs::python {
namespace {

/// These take a file, its path or its text.
bool loads_a_mapping(std::string_view symbol) {
  return among({"yaml.safe_load", "yaml.load", "yaml.full_load", "yaml.unsafe_load", "json.load",
                "json.loads", "omegaconf.OmegaConf.load"},
               symbol);
}

/// These give their first argument, or as good as that.
bool passes_through(std::string_view symbol) {
  return among({"copy.copy", "copy.deepcopy", "dataclasses.replace", "builtins.open", "io.open",
                "builtins.str", "builtins.tuple", "builtins.list", "pathlib.Path",
                "os.path.abspath", "os.path.expanduser", "omegaconf.OmegaConf.to_container",
                "omegaconf.OmegaConf.to_object", "omegaconf.OmegaConf.create"},
               symbol);
}

Referents as_dicts(Referents objects) {
  for (Referent& one : objects) one.is_dict = true;
  return objects;
}

}  // namespace

bool Flow::calls(Spot call, std::string_view symbol) {
  return call.kind() == Kind::call &&
         std::ranges::any_of(values(call.child()), [&](const Referent& callee) {
           return callee.is == Referent::Is::outside && callee.symbol == symbol;
         });
}

Referents Flow::call(Spot call) {
  Referents found;
  const Spot callee = call.child();
  if (callee.kind() != Kind::attribute) {
    for (const Referent& one : values(callee)) merge_into(found, call_of(call, one));
    return found;
  }
  const std::string_view method = callee.child(1).text();
  for (const Referent& owner : values(callee.child())) {
    if (std::optional<Referents> result = call_of_method(call, owner, method)) {
      merge_into(found, std::move(*result));
      continue;
    }
    for (const Referent& one : member(owner, method)) merge_into(found, call_of(call, one));
  }
  return found;
}

/// Nothing unless it is a method of Python's or a library's whose result we know.
std::optional<Referents> Flow::call_of_method(Spot call, const Referent& owner,
                                              std::string_view method) {
  using enum Referent::Is;
  if (owner.is == plain) {
    return among({"read", "read_text", "open", "resolve"}, method) ? Referents{owner}
                                                                   : unknown_referent();
  }
  if (owner.is == loaded || owner.is == literal || owner.is == rest || owner.is_dict) {
    if (method == "copy") return Referents{owner};
    if (!among({"get", "pop"}, method)) return unknown_referent();
    Referents found = subscript({owner}, call.child(1));
    if (call.child(2).node != 0 && owner.is != loaded) merge_into(found, values(call.child(2)));
    return found;
  }
  if (owner.is != instance) return std::nullopt;
  const Lineage& lineage = *owner.lineage;
  const bool is_own = own_method(lineage, method).has_value();
  if (!is_own && method == "to_dict") return as_dicts({owner});
  if (!is_own && among({"parse_args", "parse_known_args"}, method) &&
      std::ranges::count(lineage.outside, "argparse.ArgumentParser") > 0)
    return Referents{{flags, owner.module, owner.node}};
  const bool is_parser = std::ranges::any_of(lineage.outside, is_dataclass_parser);
  if (!fills_from_flags(method) && !fills_from_file(method) && !(is_parser && is_own))
    return std::nullopt;
  const Referent tuple{parsed, call.module, call.node};
  // A subclass's method may give a lone dataclass without a tuple around it.
  const bool is_unpacked =
      call.parent().child().kind() == Kind::tuple || call.parent().kind() == Kind::subscript;
  if (is_own && !is_unpacked && classes_of_parser(owner).size() == 1) return element(tuple, 0);
  return Referents{tuple};
}

Referents Flow::call_of(Spot call, const Referent& callee) {
  switch (callee.is) {
    case Referent::Is::function: return returned_by(spot_of(callee));
    case Referent::Is::own_class: return constructed(call, callee.lineage);
    case Referent::Is::outside: return call_of_library(call, callee);
    default: return unknown_referent();
  }
}

Referents Flow::call_of_library(Spot call, const Referent& callee) {
  const std::string& symbol = callee.symbol;
  const Spot first = call.child(1);
  if (passes_through(symbol)) return values(first);
  if (among({"builtins.vars", "dataclasses.asdict"}, symbol)) return as_dicts(values(first));
  if (symbol == "os.path.join") return values(call.at(call.tree().last_child(call.node)));
  if (symbol == "typing.cast") return values(call.child(2));
  if (loads_a_mapping(symbol))
    return {{Referent::Is::loaded, call.module, call.node, file_named_by(values(first))}};
  if (symbol == "builtins.dict") {
    const bool copies =
        first.node != 0 && first.kind() != Kind::keyword && first.kind() != Kind::double_starred;
    Referents found = copies ? values(first) : Referents();
    if (!copies || call.child(2).node != 0) merge_into(found, written(call));
    return found;
  }
  std::shared_ptr<const Lineage> lineage = lineage_of_class(callee);
  return lineage ? constructed(call, std::move(lineage)) : unknown_referent();
}

Referents Flow::constructed(Spot call, std::shared_ptr<const Lineage> lineage) {
  Referent made{Referent::Is::instance, call.module, call.node, "", std::move(lineage)};
  made.guard = call.module->guard_at(call.node);
  made.is_from_file =
      std::ranges::count(unpacked_by(call), Referent::Is::loaded, &Referent::is) > 0;
  return {made};
}

Referents Flow::returned_by(Spot function) {
  const Tree& tree = function.tree();
  Referents found;
  bool returns = false;
  for (NodeId node = function.child(1).node; node < function.node; ++node) {
    if (tree.kind(node) != Kind::returns || tree.around(node, Kind::function) != function.node)
      continue;
    returns = true;
    const Spot value = function.at(tree.child(node));
    if (value.kind() != Kind::absent) merge_into(found, values(value));
  }
  return returns ? found : unknown_referent();  // a generator, or a stub
}

Referents Flow::unpacked_by(Spot call) {
  Referents found;
  for (const NodeId part : call.tree().children(call.node)) {
    if (call.tree().kind(part) == Kind::double_starred)
      merge_into(found, values(call.at(part).child()));
  }
  return found;
}

Referents Flow::argument(Spot call, std::string_view name, std::optional<std::size_t> position) {
  if (const NodeId value = keyword_value(call.tree(), call.node, name))
    return values(call.at(value));
  Referents found;
  std::size_t at = 0;
  for (const NodeId given : call.tree().children(call.node, 1)) {
    const Kind kind = call.tree().kind(given);
    if (!position || kind == Kind::keyword || kind == Kind::double_starred) break;
    if (kind == Kind::starred) {
      for (const Referent& many : values(call.at(given).child()))
        merge_into(found, element(many, *position - at));
      break;
    }
    if (at++ == *position) return values(call.at(given));
  }
  for (const Referent& many : name.empty() ? Referents() : unpacked_by(call))
    merge_into(found, item(many, name));
  return found;
}

std::vector<Referents> Flow::classes_of_parser(const Referent& parser) {
  if (parser.is != Referent::Is::instance || parser.made != Referent::Made::called) return {};
  std::vector<Referents> classes;
  const auto add = [&](std::size_t position, Referents more) {
    classes.resize(std::max(classes.size(), position + 1));
    merge_into(classes[position], std::move(more));
  };
  for (const Referent& given : argument(spot_of(parser), "dataclass_types", 0)) {
    if (given.is != Referent::Is::literal) {
      add(0, {given});
      continue;
    }
    const Spot list = spot_of(given);
    std::size_t position = 0;
    for (const NodeId part : list.tree().children(list.node))
      add(position++, values(list.at(part)));
    if (given.is_changed) add(position, unknown_referent());
  }
  return classes;
}

}  // namespace trainargs::python
