#include "model/runs/script_parser.h"

#include <algorithm>

#include "catalog/fields.h"
#include "project/evaluator/parser_methods.h"

namespace trainargs {
namespace {

using python::Lineage;
using python::Object;

/// Whether the script's argparse declares most of the Trainer's names that the command passes.
bool has_own_argparse(const python::Program& program, const Config& command) {
  NameSet declared;
  for (const Object& object : program.objects) {
    if (object.class_name == "argparse.ArgumentParser")
      declared.insert(object.added_flags.begin(), object.added_flags.end());
  }
  std::size_t fields = 0;
  std::size_t own = 0;
  for (const Entry& entry : command.entries()) {
    if (!entry.key.field()) continue;
    ++fields;
    if (declared.contains(entry.key)) ++own;
  }
  return 2 * own > fields;
}

bool only_reads_files(const Object& parser) {
  const auto reads_flags = [](std::string_view method) {
    return python::fills_from_flags(method) || among({"parse_args", "parse_known_args"}, method);
  };
  constexpr auto kName = &python::AttributeRead::name;
  return std::ranges::any_of(parser.reads, python::fills_from_file, kName) &&
         std::ranges::none_of(parser.reads, reads_flags, kName) && !parser.is_passed_on;
}

/// What the dataclass parsers of a script take between them.
struct Parsed {
  OwnClass own;
  NameSet bases;
  std::size_t parsers = 0;
  bool knows_classes = true;
  bool is_strict = true;

  void add(const Object& parser, const python::Module& script, python::Modules& modules) {
    ++parsers;
    is_strict = is_strict && !parser.takes_other_flags && !parser.is_passed_on &&
                std::ranges::any_of(parser.reads, [](const auto& read) {
                  return read.name.starts_with("parse_args");
                });
    own.declare(parser.added_flags);
    for (const std::string& symbol : parser.parsed_classes)
      add(lineage_of(symbol, script, &modules));
  }

  void add(const Lineage& lineage) {
    own.add(lineage);
    const std::string base = library_class(lineage);
    if (!base.empty()) bases.insert(base);
    knows_classes =
        knows_classes && is_fully_known(lineage) && (lineage.outside.empty() || !base.empty());
    for (const python::ClassDefinition* definition : lineage.own) {
      own.declare(definition->flag_aliases);
    }
  }
};

}  // namespace

bool adopt_parser(const python::Module& script, python::Modules& modules, Config& command) {
  const bool declares_flags = has_own_argparse(script.program, command);
  Parsed parsed;
  for (const Object& object : script.program.objects) {
    if (object.parsed_classes.empty() || (declares_flags && only_reads_files(object))) continue;
    const Lineage parser = lineage_of(object.class_name, script, &modules);
    if (std::ranges::none_of(parser.outside, python::is_dataclass_parser)) continue;
    parsed.add(object, script, modules);
    // TRL's parser, and any of the project's, reads a config file and flags of its own.
    if (!parser.own.empty() || parser.outside[0].starts_with("trl.")) parsed.is_strict = false;
  }
  const bool has_argparse = std::ranges::count(script.program.objects, "argparse.ArgumentParser",
                                               &Object::class_name) > 0;
  if (parsed.bases.empty()) {
    const bool is_own =
        parsed.parsers > 0 ? parsed.knows_classes && parsed.is_strict : declares_flags;
    if (is_own) command.dialect = Dialect::foreign;
    return is_own;
  }
  if (parsed.bases.size() == 1) command.class_name = *parsed.bases.begin();
  if (parsed.parsers == 1 && parsed.bases.size() == 1 && parsed.knows_classes && parsed.is_strict &&
      !has_argparse && !script.program.touches_argv) {
    command.chain.parser.closed_in = script.path;
  }
  command.own_class = std::make_shared<const OwnClass>(std::move(parsed.own));
  return parsed.knows_classes;
}

}  // namespace trainargs
