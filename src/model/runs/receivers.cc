#include "model/runs/receivers.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"

namespace trainargs {
namespace {

using python::Lineage;
using python::UnknownNames;

void add_class(const Lineage& lineage, Receiver& receiver) {
  receiver.own.add(lineage);
  for (const python::ClassDefinition* definition : lineage.own)
    receiver.own.declare(definition->flag_aliases);
  const std::string base = library_class(lineage);
  if (!base.empty()) receiver.bases.insert(base);
  receiver.knows_classes = receiver.knows_classes && is_fully_known(lineage) &&
                           (lineage.outside.empty() || !base.empty());
  for (const std::string& symbol : lineage.outside) {
    if (base.empty() && symbol.ends_with("TrainingArguments") && !find_class(symbol))
      receiver.fills_a_namesake = true;
  }
}

Receiver receiver_of(const python::DataclassParser& parser, const python::Module& user,
                     UnknownNames unknown_names) {
  Receiver receiver{&user, unknown_names};
  receiver.knows_classes = parser.knows_classes;
  receiver.own.declare(parser.added_flags);
  for (const Lineage& lineage : parser.classes) add_class(lineage, receiver);
  receiver.converts_text = std::ranges::any_of(
      parser.lineage.outside, [](const std::string& symbol) { return symbol.starts_with("trl."); });
  return receiver;
}

std::vector<Receiver> parsers_reading(const python::Training& training,
                                      std::optional<UnknownNames> python::Parsing::*input) {
  std::vector<Receiver> receivers;
  for (const python::Parsing& parsing : training.parsings) {
    if (!(parsing.*input)) continue;
    Receiver& receiver =
        receivers.emplace_back(receiver_of(parsing.parser, *training.module, *(parsing.*input)));
    receiver.is_under_main = parsing.is_under_main;
    receiver.file_name = last_part(parsing.file_name, '/');
  }
  // A parser that is handed to code which we cannot follow may be used in any way.
  if (training.parsings.empty()) {
    for (const python::DataclassParser& parser : training.parsers)
      receivers.push_back(receiver_of(parser, *training.module, UnknownNames::unsure));
  }
  return receivers;
}

/// A default counts only if all the classes have it.
OwnClass joined(const Receivers& receivers) {
  OwnClass all = receivers[0]->own;
  for (const Receiver* receiver : std::span(receivers).subspan(1)) {
    all.declare(receiver->own.declared);
    all.rewritten.insert(receiver->own.rewritten.begin(), receiver->own.rewritten.end());
    if (Value(all.defaults) != Value(receiver->own.defaults)) all.defaults.clear();
  }
  return all;
}

void adopt_parser(const Receivers& receivers, bool is_sure, Chain& chain) {
  const auto all = [&](UnknownNames way) {
    return std::ranges::all_of(receivers, [&](auto* one) { return one->unknown_names == way; });
  };
  const auto lenient = std::ranges::find_if(receivers, [](const Receiver* one) {
    return one->unknown_names == UnknownNames::handed_back;
  });
  chain.parser.converts_text = std::ranges::all_of(receivers, &Receiver::converts_text);
  if (all(UnknownNames::dropped)) chain.parser.extra_names = Parser::ExtraNames::dropped;
  if (lenient != receivers.end()) {
    chain.set(RunLink::parser,
              Evidence{Confidence::guessed, concat(last_part((*lenient)->module->path, '/'),
                                                   " takes what its parser does not know")});
  }
  if (is_sure && all(UnknownNames::refused) &&
      std::ranges::all_of(receivers, &Receiver::knows_classes)) {
    chain.parser.closed_in = receivers[0]->module->path;
  }
}

}  // namespace

std::size_t Receiver::count_strays(const Config& config) const {
  return static_cast<std::size_t>(std::ranges::count_if(config.entries(), [&](const Entry& entry) {
    const auto has_it = [&](const std::string& base) { return is_field_of(base, entry.key); };
    return !entry.key.field() && !own.declared.contains(entry.key) &&
           std::ranges::none_of(bases, has_it) && (knows_classes || !is_subclass_field(entry.key));
  }));
}

std::vector<Receiver> receivers_of_flags(const python::Training& training) {
  return parsers_reading(training, &python::Parsing::flags);
}

std::vector<Receiver> receivers_of_files(const python::Training& training) {
  using Of = python::Unpacking::Of;
  std::vector<Receiver> receivers = parsers_reading(training, &python::Parsing::file);
  for (const python::Unpacking& call : training.unpackings) {
    const UnknownNames unchanged =
        call.section.empty() ? UnknownNames::refused : UnknownNames::unsure;
    Receiver& receiver = receivers.emplace_back(
        Receiver{training.module, call.of == Of::filtered_file ? UnknownNames::dropped
                                  : call.of == Of::file        ? unchanged
                                                               : UnknownNames::unsure});
    add_class(call.lineage, receiver);
    receiver.file_name = last_part(call.file_name, '/');
  }
  return receivers;
}

bool fills_library_class(const Receiver* receiver) { return !receiver->bases.empty(); }

void adopt(const Receivers& receivers, bool is_sure, Config& config) {
  const NameSet& bases = receivers[0]->bases;
  const bool has_one_class = bases.size() == 1 && std::ranges::all_of(receivers, [&](auto* one) {
                               return one->bases == bases;
                             });
  if (has_one_class && config.class_name.empty()) config.class_name = *bases.begin();
  config.own_class = std::make_shared<const OwnClass>(joined(receivers));
  adopt_parser(receivers, is_sure && has_one_class, config.chain);
}

}  // namespace trainargs
