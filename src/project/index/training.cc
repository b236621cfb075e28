#include "project/index/training.h"

#include <algorithm>

#include "catalog/classes.h"
#include "catalog/trainers.h"
#include "project/configs/own_class.h"
#include "project/evaluator/parser_methods.h"
#include "project/flow/flow.h"
#include "syntax/python/shapes.h"

namespace trainargs::python {
namespace {

constexpr std::array<std::string_view, 4> kCommandPackages{"fire", "typer", "click", "hydra"};

bool is_trainer(const Lineage& lineage) {
  return std::ranges::any_of(lineage.outside, find_trainer);
}

bool is_ours(const Lineage& lineage) {
  return !library_class(lineage).empty() || is_trainer(lineage) ||
         std::ranges::any_of(lineage.outside, is_dataclass_parser);
}

/// A project with a training loop of its own declares the Trainer's names in a plain dataclass.
bool imitates_arguments(const ClassDefinition& definition) {
  return definition.is_dataclass && std::ranges::any_of(definition.fields, [](const Entry& field) {
           return field.key.ends_with("_train_batch_size") && field.key.field();
         });
}

class TrainingFinder {
 public:
  TrainingFinder(const Module& module, Modules& modules)
      : module_(module), tree_(module.tree), modules_(modules), flow_(module, &modules) {}

  Training run() {
    for (std::size_t i = 0; i < module_.program.classes.size(); ++i) note_class(i);
    for (const Object& object : module_.program.objects) {
      if (object.origin == Object::Origin::call && is_worth_following(object)) note_call(object);
    }
    for (const auto& [name, symbol] : module_.program.exports) {
      const bool is_alias = !local_class(symbol) && name != last_part(symbol, '.');
      if (is_alias && names_a_class(symbol) && is_ours(lineage(symbol)))
        training_.offered.insert(name);
    }
    find_parsers(flow_, training_);
    if (module_.program.packages.contains("deepspeed")) note_deepspeed();
    note_commands();
    return std::move(training_);
  }

 private:
  const Lineage& lineage(const std::string& symbol) {
    const auto [entry, is_new] = lineages_.try_emplace(symbol);
    if (is_new) entry->second = lineage_of(symbol, module_, &modules_);
    return entry->second;
  }

  void note_trainer(const std::string& symbol) {
    if (is_trainer(lineage(symbol)) && noted_trainers_.insert(symbol).second)
      training_.trainers.push_back(lineage(symbol));
  }

  void note_class(std::size_t index) {
    const ClassDefinition& definition = module_.program.classes[index];
    const Lineage& own = lineage(class_symbol(index));
    if (is_ours(own)) training_.offered.insert(definition.name);
    if (!library_class(own).empty()) {
      training_.argument_classes.push_back(own);
    } else if (imitates_arguments(definition)) {
      training_.lookalikes.push_back(own);
    }
    note_trainer(class_symbol(index));
  }

  void note_call(const Object& call) {
    note_trainer(call.class_name);
    const Lineage& called = lineage(call.class_name);
    if (library_class(called).empty()) return;
    training_.makes_arguments = true;
    Referents unpacked = flow_.unpacked_by({&module_, call.node});
    if (unpacked.empty()) return;
    const auto is_loaded = [](const Referent& one) { return one.is == Referent::Is::loaded; };
    if (std::ranges::none_of(unpacked, is_loaded))
      return training_.unpackings.push_back({called, call.span, call.guard});
    // A dict beside the file's only adds keys to those that the class is given.
    for (const Referent& mapping : unpacked) {
      if (!is_loaded(mapping)) continue;
      const Unpacking::Of of = mapping.is_changed    ? Unpacking::Of::other
                               : mapping.is_filtered ? Unpacking::Of::filtered_file
                                                     : Unpacking::Of::file;
      training_.unpackings.push_back({called, call.span, std::max(call.guard, mapping.guard), of,
                                      mapping.symbol, mapping.section});
    }
  }

  void note_deepspeed() {
    for (NodeId node = 0; node < tree_.nodes.size() && !training_.starts_deepspeed; ++node) {
      if (tree_.kind(node) != Kind::call) continue;
      const auto export_of = module_.program.exports.find(final_name(tree_, node));
      const bool may_be_it =
          final_name(tree_, node) == "initialize" || (export_of != module_.program.exports.end() &&
                                                      export_of->second.starts_with("deepspeed."));
      training_.starts_deepspeed =
          may_be_it && flow_.calls({&module_, node}, "deepspeed.initialize");
    }
  }

  void note_command(Spot function) {
    training_.has_command = true;
    for (const NodeId parameter : function.tree().children(function.child(2).node)) {
      if (!is_self(function.tree(), parameter))
        training_.command_parameters.emplace(function.at(parameter).child().text());
    }
  }

  void note_commands() {
    const NameSet& packages = module_.program.packages;
    const auto is_imported = [&](std::string_view name) { return packages.contains(name); };
    // The `app` of `@app.command()` may come from another file.
    if (std::ranges::none_of(kCommandPackages, is_imported) && !contains(module_.text, ".command"))
      return;
    for (NodeId node = 0; node < tree_.nodes.size(); ++node) {
      const Spot spot{&module_, node};
      if (spot.kind() == Kind::function && has_decorator(tree_, node, "command"))
        note_command(spot);
      if (spot.kind() != Kind::call || !among({"Fire", "run", "main"}, final_name(tree_, node)))
        continue;
      if (flow_.calls(spot, "hydra.main")) training_.has_command = true;
      if (!flow_.calls(spot, "fire.Fire") && !flow_.calls(spot, "typer.run")) continue;
      training_.has_command = true;
      for (const Referent& started : flow_.values(spot.child(1))) {
        if (started.is == Referent::Is::function) note_command(spot_of(started));
        if (started.is != Referent::Is::own_class) continue;
        if (const std::optional<Spot> init = own_method(*started.lineage, "__init__"))
          note_command(*init);
      }
    }
  }

  const Module& module_;
  const Tree& tree_;
  Modules& modules_;
  Flow flow_;
  Training training_{&module_};
  std::map<std::string, Lineage> lineages_;
  NameSet noted_trainers_;
};

}  // namespace

bool Training::trains() const {
  const auto fills_arguments = [](const DataclassParser& parser) {
    return std::ranges::any_of(parser.classes,
                               [](const Lineage& one) { return !library_class(one).empty(); });
  };
  return !argument_classes.empty() || makes_arguments || !trainers.empty() ||
         std::ranges::any_of(parsers, fills_arguments);
}

Training find_training(const Module& module, Modules& modules) {
  return TrainingFinder(module, modules).run();
}

bool may_train(std::string_view code, std::string_view imports, const WordFilter& words) {
  const auto has = [&](std::string_view word) {
    return words.may_have(word) && has_word(code, word);
  };
  const auto uses = [&](std::string_view name) {
    return has(name) && (has_word(imports, name) || contains(code, concat(name, "(")) ||
                         contains(code, concat(".", name)));
  };
  const auto is_imported = [&](std::string_view name) {
    return words.may_have(name) && has_word(imports, name);
  };
  const auto uses_a_class = [&](Library library) {
    return !info(library).is_framework &&
           std::ranges::any_of(info(library).classes, uses, &ClassInfo::name);
  };
  return std::ranges::any_of(kTrainers, uses, &TrainerInfo::name) ||
         std::ranges::any_of(kAllLibraries, uses_a_class) ||
         std::ranges::any_of(kFlagMethods, has) || std::ranges::any_of(kFileMethods, has) ||
         uses("TrainingArguments") || uses("Seq2SeqTrainingArguments") ||
         uses("HfArgumentParser") || uses("TrlParser") ||
         (has("dataclass") && contains(code, "_train_batch_size:")) ||
         (is_imported("deepspeed") && has("initialize")) ||
         std::ranges::any_of(kCommandPackages, is_imported);
}

}  // namespace trainargs::python
