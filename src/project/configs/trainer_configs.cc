#include "project/configs/trainer_configs.h"

#include <algorithm>

#include "catalog/trainers.h"
#include "project/index/index.h"

namespace trainargs {
namespace {

using python::Lineage;
using python::Object;

/// Following a class opens the project's files, which most calls are not worth.
bool may_be_trainer(const Object& call) {
  if (call.origin == Object::Origin::base_call) return !call.keywords.empty();
  return call.origin == Object::Origin::call && is_worth_following(call);
}

void note_arguments(const Object& call, const TrainerInfo& trainer, const python::Module& module,
                    python::Modules* modules, Code& code) {
  auto link = call.linked.find("args");
  const Entry* keyword = find_entry(call.keywords, "args");
  if (keyword) code.given_span = keyword->value.span();
  const int position = trainer.eras.back().args_at;
  const bool never_moved = std::ranges::all_of(
      trainer.eras, [&](const TrainerEra& era) { return era.args_at == position; });
  if (!keyword && never_moved) link = call.linked.find(std::to_string(position));
  if (link == call.linked.end()) return;
  if (!keyword) code.given_span = call.positional[static_cast<std::size_t>(position)].span();
  const Object& given = module.program.objects[link->second];
  if (given.origin != Object::Origin::call && given.origin != Object::Origin::parsed) return;
  const Lineage lineage = lineage_of(given.class_name, module, modules);
  if (!is_fully_known(lineage) || given.is_passed_on) return;
  code.given_class = library_class(lineage);
  OwnClass own;
  own.add(lineage);
  code.given_own_fields = std::move(own.declared);
  for (const python::Assignment& assignment : given.assignments)
    code.given_own_fields.emplace(assignment.entry.key);
}

}  // namespace

std::optional<Config> trainer_config(const Object& call, const Code& whole) {
  const python::Module& module = *whole.module;
  python::Modules* modules = whole.index.get();
  if (!may_be_trainer(call)) return std::nullopt;
  Lineage lineage = lineage_of(call.class_name, module, modules);
  const auto base = std::ranges::find_if(lineage.outside, find_trainer);
  if (base == lineage.outside.end()) return std::nullopt;
  Code code{Code::Use::trainer, whole.module, whole.index, call.node, call.span};
  code.guard = call.guard;
  if (lineage.own.empty()) code.symbol = *base;
  code.is_patched = module.program.packages.contains("unsloth") && base->starts_with("trl.");
  code.may_take_more = code.is_patched || !is_fully_known(lineage);
  if (call.origin == Object::Origin::base_call) lineage.own.erase(lineage.own.begin());
  NameSet taken;
  for (const python::ClassDefinition* own : lineage.own) {
    if (!own->members.contains("__init__")) continue;
    if (!own->init_takes_any) return std::nullopt;
    taken.insert(own->init_parameters.begin(), own->init_parameters.end());
    code.may_take_more = true;  // it may take any out of its `**kwargs`
  }
  if (!code.may_take_more) note_arguments(call, *find_trainer(*base), module, modules, code);
  Config config{
      .dialect = Dialect::code, .syntax = Syntax::python, .root = Mapping(), .class_name = *base};
  for (const Entry& entry : call.keywords) {
    if (!taken.contains(entry.key))
      config.root.mapping()->push_back(
          {entry.key, Unknown{Unknown::Kind::expansion, ""}, entry.key_span});
  }
  config.code = std::make_shared<const Code>(std::move(code));
  return config;
}

}  // namespace trainargs
