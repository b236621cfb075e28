#include "project/configs/python_configs.h"

#include <algorithm>

#include "catalog/fields.h"
#include "catalog/trainers.h"
#include "project/configs/trainer_configs.h"

namespace trainargs {
namespace {

using python::Guard;
using python::Lineage;
using python::Object;

Value unknown_value() { return Unknown{Unknown::Kind::expansion, ""}; }

/// A removed field, or one that took over from such a field: a fix must find what it has renamed.
bool has_history(std::string_view name) {
  const std::optional<Field> field = find_field(name);
  return field && (!has(kLatest, *field) || alias_of(*field));
}

/// Following a class opens the project's files, which most calls are not worth.
bool may_be_arguments(const Object& object) {
  return !library_class(object.class_name).empty() ||
         std::ranges::any_of(object.keywords,
                             [](const Entry& entry) { return entry.key.field().has_value(); });
}

/// A trainer's `args` are some kind of training arguments.
std::string class_of_args(const Lineage& trainer) {
  return std::ranges::any_of(trainer.outside, find_trainer)
             ? library_class("transformers.TrainingArguments")
             : "";
}

/// The entry takes the place of any with its key, which a fix must then change too.
void put_over(Mapping& entries, Entry entry) {
  const auto old = std::ranges::find(entries, entry.key, &Entry::key);
  if (old == entries.end()) return entries.push_back(std::move(entry));
  entry.shadowed = std::move(old->shadowed);
  entry.shadowed.push_back({old->key_span, old->value.span()});
  *old = std::move(entry);
}

class Finder {
 public:
  Finder(const python::Module& module, python::Modules* modules)
      : module_(module), program_(module.program), modules_(modules) {}

  std::vector<Config> run() {
    for (const Object& object : program_.objects) {
      for (const python::Assignment& assignment : object.assignments)
        assigned_.emplace(assignment.entry.key);
    }
    for (const Object& object : program_.objects) {
      const bool is_call = object.origin == Object::Origin::call && may_be_arguments(object);
      if (is_call) add_arguments(object);
      add_attributes(object);
      if (std::optional<Config> trainer = trainer_config(object, module_, modules_))
        configs_.push_back(std::move(*trainer));
    }
    std::ranges::stable_sort(configs_, {},
                             [](const Config& config) { return config.code->span.begin; });
    return std::move(configs_);
  }

 private:
  const Lineage& lineage_of(const std::string& symbol) {
    const auto [entry, is_new] = lineages_.try_emplace(symbol);
    if (is_new) entry->second = python::lineage_of(symbol, module_, modules_);
    return entry->second;
  }

  [[nodiscard]] Code code_of(const Object& object, const Lineage& lineage,
                             std::string_view base) const {
    Code code{.span = object.span, .guard = object.guard};
    if (lineage.own.empty()) code.symbol = lineage.outside[0];
    code.may_take_more = !is_fully_known(lineage);
    code.is_patched = program_.packages.contains("unsloth") && base.starts_with("trl.");
    return code;
  }

  Config config_of(Dialect dialect, std::string base, const Lineage& lineage) {
    Config config{.dialect = dialect,
                  .syntax = Syntax::python,
                  .root = Mapping(),
                  .class_name = std::move(base)};
    if (lineage.own.empty()) return config;
    std::shared_ptr<const OwnClass>& made = own_classes_[&lineage];
    if (!made) {
      OwnClass own;
      own.add(lineage);
      made = std::make_shared<const OwnClass>(std::move(own));
    }
    config.own_class = made;
    return config;
  }

  void add_arguments(const Object& object) {
    const Lineage& lineage = lineage_of(object.class_name);
    const std::string base = library_class(lineage);
    if (base.empty()) return;
    Config config = config_of(Dialect::arguments, base, lineage);
    Code code = code_of(object, lineage, base);
    const bool has_own_init = config.own_class && config.own_class->declared.contains("__init__");
    code.may_take_more = code.may_take_more || has_own_init;
    // Only the first of the positions has stayed the same over the releases.
    const bool names_folder = !object.positional.empty() && !config.own_class;
    config.is_partial = object.is_partial || code.may_take_more ||
                        object.positional.size() > (names_folder ? 1 : 0);
    Mapping& entries = *config.root.mapping();
    if (names_folder) {
      Span place = object.positional[0].span();
      place.form = Form::block;
      entries.push_back({"output_dir", object.positional[0], place});
    }
    for (const Entry& entry : object.keywords) put_over(entries, entry);
    code.reads = object.reads;
    if (object.is_passed_on) code.possible_reads = program_.loose_reads;
    add_assignments(object, config, code);
    config.code = std::make_shared<const Code>(std::move(code));
    configs_.push_back(std::move(config));
  }

  static void add_assignments(const Object& object, Config& config, Code& code) {
    if (object.assignments.empty()) return;
    Config constructed = config;
    constructed.code = std::make_shared<const Code>(code);
    for (const auto& [entry, guard] : object.assignments) {
      if (!is_field_of(config.class_name, entry.key) || entry.key == "local_rank") continue;
      if (guard == Guard::deliberate) {
        config.is_partial = true;
        continue;
      }
      put_over(*config.root.mapping(), entry);
      code.assigned.emplace(entry.key);
    }
    if (!code.assigned.empty())
      code.constructed = std::make_shared<const Config>(std::move(constructed));
  }

  /// The fields with a history that are used on the object, but for those that its call's config
  /// has.
  [[nodiscard]] static Mapping old_attributes(const Object& object) {
    Mapping used;
    const auto note = [&](const Key& name, const Span& span, Guard guard) {
      const bool is_given = object.origin == Object::Origin::call &&
                            (find_entry(object.keywords, name) ||
                             std::ranges::any_of(object.assignments, [&](const auto& one) {
                               return one.entry.key == name;
                             }));
      if (guard == Guard::deliberate || is_given) return;
      const auto first = std::ranges::find(used, name, &Entry::key);
      if (first == used.end()) return used.push_back({name, unknown_value(), span});
      first->shadowed.push_back({span, {}});
    };
    for (const auto& [entry, guard] : object.assignments) {
      if (has_history(entry.key)) note(entry.key, entry.key_span, guard);
    }
    for (const auto& [name, span, guard] : object.reads) {
      if (has_history(name)) note(name, span, guard);
    }
    return used;
  }

  void add_attributes(const Object& object) {
    Mapping used = old_attributes(object);
    if (used.empty()) return;
    const Lineage& lineage = lineage_of(object.class_name);
    const std::string base =
        object.origin == Object::Origin::args_of ? class_of_args(lineage) : library_class(lineage);
    if (base.empty()) return;
    const Lineage none;
    Config config =
        config_of(Dialect::code, base, object.origin == Object::Origin::args_of ? none : lineage);
    Code code = code_of(object, lineage, base);
    code.use = Code::Use::attributes;
    code.span = used[0].key_span;
    const bool is_exact =
        object.origin == Object::Origin::call || object.origin == Object::Origin::parsed;
    code.may_take_more = code.may_take_more || !is_exact;
    for (const Entry& entry : used) {
      if (assigned_.contains(entry.key)) code.assigned.emplace(entry.key);
    }
    code.reads = object.reads;
    config.root = std::move(used);
    config.code = std::make_shared<const Code>(std::move(code));
    configs_.push_back(std::move(config));
  }

  const python::Module& module_;
  const python::Program& program_;
  python::Modules* modules_;
  std::map<std::string, Lineage> lineages_;
  std::map<const Lineage*, std::shared_ptr<const OwnClass>> own_classes_;  // of those
  NameSet assigned_;                                                       // on any object
  std::vector<Config> configs_;
};

}  // namespace

std::vector<Config> configs_in(const python::Module& module, python::Modules* modules) {
  return Finder(module, modules).run();
}

}  // namespace trainargs
