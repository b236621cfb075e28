#include "rules/code/arguments_home.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "catalog/fields.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::NodeId;
using python::Referent;
using python::Spot;

/// HfArgumentParser reads a flag by its field's annotation.
std::string_view annotation_for(const Entry& setting) {
  if (setting.key.is(Field::report_to)) return "list[str]";
  if (const std::optional<Field> field = setting.key.field()) {
    switch (era_of(*field, kLatest).flag) {
      case FlagKind::on_off:
      case FlagKind::boolean: return "bool";
      case FlagKind::integer: return "int";
      case FlagKind::number: return "float";
      case FlagKind::list: return "list[str]";
      case FlagKind::text:
      case FlagKind::optional_text: return "str";
    }
  }
  if (setting.value.list()) return "list[str]";
  if (setting.value.boolean()) return "bool";
  if (setting.value.number()) return setting.value.real() ? "float" : "int";
  return setting.value.is_null() ? "int" : "str";
}

/// A dataclass takes no list or dict as a default. The constructor reads a mapping from JSON, and
/// HfArgumentParser takes the default of a list only from a factory.
std::string default_of(const Entry& setting, Spot place, Rewriting& fix) {
  const Value& value = setting.value;
  if (value.mapping()) return concat("'", json_line(value), "'");
  if (value.is_null() || !annotation_for(setting).starts_with("list"))
    return python::python_literal(value);
  return concat(fix.import(place, "dataclasses", "field"), "(default_factory=lambda: ",
                python::python_literal(value.list() ? value : List{value}), ")");
}

std::string field_line(const Entry& setting, Spot place, Rewriting& fix) {
  if (setting.value.unknown()) return concat(setting.key, ": ", setting.value.unknown()->label);
  // The new name would win over a flag that gives the old one.
  std::string_view name = setting.key;
  if (const std::optional<Field> field = setting.key.field()) {
    if (const std::optional<Field> alias = alias_of(*field); alias && has(kLatest, *alias))
      name = name_of(*alias);
  }
  return concat(name, ": ", annotation_for(setting), " = ", default_of(setting, place, fix));
}

bool names_library_class(python::Flow& flow, Spot expression) {
  const python::Referents meant = flow.values(expression);
  return meant.size() == 1 && meant[0].is == Referent::Is::outside &&
         !library_class(meant[0].symbol).empty();
}

std::optional<Spot> library_base_of(python::Flow& flow, const python::Lineage& lineage) {
  for (std::size_t i = 0; i < lineage.own.size(); ++i) {
    const python::Tree& tree = lineage.homes[i]->tree;
    for (const NodeId base : tree.children(tree.child(lineage.own[i]->node, 2))) {
      if (names_library_class(flow, {lineage.homes[i], base})) return Spot{lineage.homes[i], base};
    }
  }
  return std::nullopt;
}

std::optional<Spot> class_in_parser(python::Flow& flow, const Referent& parsed) {
  const Spot parsing = spot_of(parsed);
  const python::Referents parsers =
      flow.values(parsing.at(receiver_of(parsing.tree(), parsing.node)));
  if (parsers.size() != 1 || parsers[0].is != Referent::Is::instance) return std::nullopt;
  for (const Spot name : class_names_of_parser(flow, spot_of(parsers[0]))) {
    if (names_library_class(flow, name) &&
        flow.values(name)[0].symbol == parsed.lineage->outside[0])
      return name;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Spot> class_names_of_parser(python::Flow& flow, Spot parser_call) {
  Spot given = parser_call.child(1);
  if (given.kind() == Kind::keyword) given = given.child(1);
  const python::Referents lists = flow.values(given);
  if (lists.size() != 1 || lists[0].is != Referent::Is::literal) return {given};
  std::vector<Spot> names;
  for (const NodeId name : lists[0].module->tree.children(lists[0].node))
    names.push_back({lists[0].module, name});
  return names;
}

NodeId last_field_of(const python::Tree& tree, NodeId definition) {
  NodeId last = 0;
  for (const NodeId member : tree.children(tree.last_child(definition))) {
    if (tree.kind(member) == Kind::annotated || tree.kind(member) == Kind::string) last = member;
  }
  return last;
}

std::optional<ArgumentsHome> ArgumentsHome::of(python::Flow& flow,
                                               const python::Referents& objects) {
  std::optional<ArgumentsHome> home;
  for (const Referent& object : objects) {
    if (object.is != Referent::Is::instance || object.made == Referent::Made::declared ||
        library_class(*object.lineage).empty()) {
      return std::nullopt;
    }
    ArgumentsHome one;
    one.lineage_ = object.lineage;
    if (object.made == Referent::Made::called) one.call_ = spot_of(object);
    if (!object.lineage->own.empty()) {
      one.library_class_ = library_base_of(flow, *object.lineage);
    } else {
      one.library_class_ = one.call_ ? one.call_->child() : class_in_parser(flow, object);
    }
    if (!one.library_class_ ||
        (home && (home->call_ != one.call_ || home->library_class_ != one.library_class_))) {
      return std::nullopt;
    }
    home = std::move(one);
  }
  return home;
}

std::optional<ArgumentsHome> ArgumentsHome::of_class(python::Flow& flow, Spot name) {
  const python::Referents classes = flow.values(name);
  ArgumentsHome home;
  if (classes.size() == 1) home.lineage_ = flow.lineage_of_class(classes[0]);
  if (!home.lineage_ || library_class(*home.lineage_).empty()) return std::nullopt;
  home.library_class_ = home.lineage_->own.empty() ? name : library_base_of(flow, *home.lineage_);
  return home.library_class_ ? std::optional(std::move(home)) : std::nullopt;
}

bool ArgumentsHome::sets(std::string_view name) const {
  const python::Object* made = call_ ? call_->module->object_at(call_->node) : nullptr;
  const std::string class_name = library_class(*lineage_);
  const auto says = [&](std::string_view given) { return stands_for(class_name, given, name); };
  return (made && std::ranges::any_of(made->keywords, says, &Entry::key)) ||
         std::ranges::any_of(lineage_->own, [&](const python::ClassDefinition* own) {
           return std::ranges::any_of(own->members, says);
         });
}

void ArgumentsHome::write(const Mapping& settings, std::string_view comment, Rewriting& fix,
                          const ClassInfo* base,
                          const std::vector<std::string>& more_keywords) const {
  const Spot name = *library_class_;
  const bool makes_class = !call_ && lineage_->own.empty() && !settings.empty();
  if (base && !makes_class) {
    const std::string_view home = home_of(*base, newest(base->library));
    fix.add(*name.module,
            {python::replace_node(name.tree(), name.node, fix.import(name, home, base->name))});
  }
  if (!call_) return write_fields(settings, comment, base, fix);
  const python::Object* made = call_->module->object_at(call_->node);
  // An unknown `**` may give the same keyword, which Python refuses.
  if (!made || made->is_partial) return fix.give_up();
  python::Lines keywords = more_keywords;
  if (!settings.empty()) keywords.push_back(concat("# ", comment));
  for (const Entry& setting : settings) {
    keywords.push_back(concat(setting.key, "=", python::python_literal(setting.value)));
  }
  if (keywords.empty()) return;
  fix.add(*call_->module, python::add_arguments(call_->tree(), call_->node, keywords));
}

void ArgumentsHome::write_fields(const Mapping& settings, std::string_view comment,
                                 const ClassInfo* base, Rewriting& fix) const {
  if (settings.empty()) return;
  const auto fields_at = [&](Spot place) {
    python::Lines fields{concat("# ", comment)};
    for (const Entry& setting : settings) fields.push_back(field_line(setting, place, fix));
    return fields;
  };
  if (!lineage_->own.empty()) {
    const python::Module& module = *lineage_->homes[0];
    const NodeId last = last_field_of(module.tree, lineage_->own[0]->node);
    if (!lineage_->own[0]->is_dataclass || last == 0) return fix.give_up();
    const Spot top{&module, top_statement_of(module.tree, last)};
    return fix.add(module, python::insert_after(module.tree, last, fields_at(top)));
  }
  const Spot name = *library_class_;
  const Spot top = name.at(top_statement_of(name.tree(), name.node));
  const std::string_view module =
      base ? home_of(*base, newest(base->library))
           : std::string_view(lineage_->outside[0]).substr(0, lineage_->outside[0].rfind('.'));
  const std::string_view base_name = base ? base->name : last_part(lineage_->outside[0], '.');
  const std::string own_name = concat("Project", base_name);
  if (!name.module->named(own_name).empty()) return fix.give_up();
  python::Lines lines{concat("@", fix.import(top, "dataclasses", "dataclass")),
                      concat("class ", own_name, "(", fix.import(top, module, base_name), "):")};
  for (const std::string& field : fields_at(top))
    lines.push_back(concat(indent_step(name.tree()), field));
  lines.insert(lines.end(), {"", ""});
  fix.add(*name.module, python::insert_before(name.tree(), top.node, lines));
  fix.add(*name.module, {python::replace_node(name.tree(), name.node, own_name)});
}

}  // namespace trainargs
