// Fields that a project declares, and that the library has gained or lost since.
#include <algorithm>

#include "base/text.h"
#include "catalog/fields.h"
#include "model/constructor.h"
#include "rules/code/arguments_home.h"
#include "rules/missing_names.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Lineage;
using python::NodeId;

/// The versions in which the class takes a flag of this name.
FixNeeds versions_with_field(std::string_view class_name, std::string_view name) {
  const ClassInfo* known = find_class(class_name);
  const std::optional<Field> field = find_field(name);
  if (field && is_field_of(class_name, name) && (has(kLatest, *field) || !known))
    return {Library::transformers, info(*field).releases};
  return known ? FixNeeds{known->library, versions_declaring(*known, name)}
               : FixNeeds{Library::transformers, {}};
}

bool is_hidden(const Lineage& arguments, std::string_view name) {
  return std::ranges::any_of(arguments.own, [&](const python::ClassDefinition* own) {
    return own->fields_without_init.contains(name);
  });
}

/// The parser makes no flag of a field that the constructor does not take, so the project's keeps
/// it.
void offer_hiding(ModuleSubject& code, NodeId parser, std::string_view name, const FixNeeds& having,
                  Finding& finding) {
  for (const python::Spot one : class_names_of_parser(code.flow, code.at(parser))) {
    const std::optional<ArgumentsHome> home = ArgumentsHome::of_class(code.flow, one);
    if (!home || home->sets(name)) continue;
    const std::optional<Field> field = find_field(name);
    const Release version = code.newest_of(having.library);
    const ClassInfo* known = find_class(library_class(home->lineage()));
    const ClassField* row =
        known && having.library != Library::transformers ? row_of(*known, name, version) : nullptr;
    if (row ? row->default_json.empty() : !field) return;
    const Value usual =
        row ? parse_constant(row->default_json) : *default_settings(version)[*field];
    if (usual.list() || usual.mapping()) return;
    const python::Lineage& lineage = home->lineage();
    const python::Spot place = lineage.own.empty()
                                   ? one.at(top_statement_of(one.tree(), one.node))
                                   : python::Spot{lineage.homes[0], lineage.own[0]->node};
    Rewriting fix(code.module);
    const std::string declaration = concat(
        usual.boolean() ? "bool" : "object", " = ", fix.import(place, "dataclasses", "field"),
        "(default=", python::python_literal(usual), ", init=False)");
    home->write({{name, Unknown{Unknown::Kind::expansion, declaration}}},
                "No flag: another class of the parser has a field of this name", fix);
    return code.offer(finding, fix, having);
  }
}

void check_parser(ModuleSubject& code, const python::DataclassParser& parser, Findings& findings) {
  const python::Object* made = code.module.object_named_at(parser.span.begin);
  const auto arguments = std::ranges::find_if(
      parser.classes, [](const Lineage& one) { return !library_class(one).empty(); });
  if (!made || arguments == parser.classes.end() || find_entry(made->keywords, "conflict_handler"))
    return;
  const std::string class_name = library_class(*arguments);
  for (const Lineage& other : parser.classes) {
    if (!library_class(other).empty()) continue;
    for (const python::ClassDefinition* own : other.own) {
      for (const Entry& field : own->fields) {
        if (is_hidden(*arguments, field.key)) continue;
        const auto [library, having] = versions_with_field(class_name, field.key);
        const ReleaseSet lacking = all_versions(library) - having;
        // Where no version lacks it, these classes are alternatives and never meet.
        const std::optional<Prediction> crash =
            lacking.empty() || !own->is_dataclass || own->fields_without_init.contains(field.key)
                ? std::nullopt
                : code.unless(library, lacking, made->node);
        if (!crash) continue;
        const Release colliding = (code.versions(library).expected & having).last();
        Finding& finding =
            findings
                .add(*crash, Rule::field_collision, field.key, parser.span,
                     concat("`", own->name, "` has a field `", field.key, "`, and so has `",
                            last_part(class_name, '.'), "` in ", title_of(library, colliding)))
                .with_help(
                    concat("argparse refuses the second `--", field.key,
                           "`: declare the library's again with `init=False`, or rename one"));
        offer_hiding(code, made->node, field.key, {library, having}, finding);
      }
    }
  }
}

/// What hands the value of the old field to its successor; empty if no line can.
python::Lines forwarding(const Deprecation& old, std::string_view step) {
  const std::string from = concat("self.", name_of(old.field));
  const std::string to = concat("self.", name_of(old.successor));
  switch (old.step) {
    case StepKind::rename: return {concat("if ", from, ":"), concat(step, to, " = ", from)};
    case StepKind::on_off:
      return {concat("if ", from, ":"), concat(step, to, " = \"", old.value, "\"")};
    case StepKind::warmup: return {concat(to, " = ", to, " or ", from)};
    default: return {};
  }
}

void offer_forwarding(ModuleSubject& code, const python::ClassDefinition& own,
                      const Deprecation& old, Finding& finding) {
  const python::Tree& tree = code.tree;
  const std::string_view step = python::indent_step(tree);
  const python::Lines lines = forwarding(old, step);
  if (lines.empty() || !own.is_dataclass) return;
  Rewriting fix(code.module);
  if (const NodeId method = method_of(tree, own.node, "__post_init__")) {
    const NodeId body = tree.last_child(method);
    const bool has_docstring = tree.kind(tree.child(body)) == python::Kind::string;
    fix.add(python::insert_before(tree, tree.child(body, has_docstring ? 1 : 0), lines));
  } else {
    python::Lines whole{"", "def __post_init__(self):"};
    for (const std::string& line : lines) whole.push_back(concat(step, line));
    whole.push_back(concat(step, "super().__post_init__()"));
    fix.add(python::insert_after(tree, last_field_of(tree, own.node), whole));
  }
  code.offer(finding, fix, {Library::transformers, all_releases() - info(old.field).releases});
}

/// Whether the class's own code, or any of the project's, reads the field.
bool is_read(ModuleSubject& code, std::string_view name) {
  const auto is_attribute = [&](NodeId node) {
    return code.tree.is_child(node, python::Kind::attribute, 1) &&
           !is_target(code.tree, code.tree.parent(node)) &&
           code.tree.around(node, python::Kind::class_definition) != 0;
  };
  return std::ranges::any_of(code.module.named(name), is_attribute);
}

}  // namespace

void check_field_collisions(ModuleSubject& code, Findings& findings) {
  if (!contains(code.module.text, "Parser")) return;
  for (const python::DataclassParser& parser : code.training().parsers)
    check_parser(code, parser, findings);
}

void check_redeclared_fields(ModuleSubject& code, Findings& findings) {
  const std::vector<python::ClassDefinition>& classes = code.module.program.classes;
  for (std::size_t index = 0; index < classes.size(); ++index) {
    for (const Entry& field : classes[index].fields) {
      const Deprecation* old = field.key.field() ? deprecation_of(*field.key.field()) : nullptr;
      if (!old || old->successor == old->field ||
          !code.has_lost(Library::transformers, info(old->field).releases) ||
          library_class(python::lineage_of(python::class_symbol(index), code.module, code.index))
              .empty()) {
        continue;
      }
      const ReleaseSet having = info(old->field).releases;
      const std::optional<Prediction> lost =
          code.unless(Library::transformers, having, classes[index].node, kLostSetting);
      if (!lost || is_read(code, field.key)) continue;
      const bool is_read_elsewhere =
          code.project() &&
          std::ranges::any_of(
              code.project()->readers_of(field.key, SettingOrigin::project()),
              [&](const Reader& reader) { return reader.path != code.module.path; });
      Finding& finding =
          findings.add(lost->doubted_if(is_read_elsewhere, "the project's own code may act on it"),
                       Rule::removed_key, field.key, field.key_span,
                       concat("`", field.key, "` was removed in ",
                              code.version_that_lost(Library::transformers, having),
                              ", so the Trainer ignores this field"));
      offer_forwarding(code, classes[index], *old,
                       finding.with_help(concat("hand its value to `", name_of(old->successor),
                                                "` in `__post_init__`")));
    }
  }
}

}  // namespace trainargs
