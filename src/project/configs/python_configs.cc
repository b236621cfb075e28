#include "project/configs/python_configs.h"

#include <algorithm>

#include "catalog/fields.h"
#include "project/configs/trainer_configs.h"
#include "project/index/index.h"

namespace trainargs {
namespace {

using python::Guard;
using python::Lineage;
using python::Object;

/// Following a class opens the project's files, which most calls are not worth.
bool may_be_arguments(const Object& object) {
  return !library_class(object.class_name).empty() ||
         std::ranges::any_of(object.keywords,
                             [](const Entry& entry) { return entry.key.field().has_value(); });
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
  explicit Finder(const Code& whole)
      : whole_(whole),
        module_(*whole.module),
        program_(module_.program),
        modules_(whole.index.get()) {}

  std::vector<Config> run() {
    for (const Object& object : program_.objects) {
      const bool is_call = object.origin == Object::Origin::call && may_be_arguments(object);
      if (is_call) add_arguments(object);
      if (std::optional<Config> trainer = trainer_config(object, whole_))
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
    Code code{Code::Use::arguments, whole_.module, whole_.index, object.node, object.span};
    code.guard = object.guard;
    if (lineage.own.empty()) code.symbol = lineage.outside[0];
    code.may_take_more = !is_fully_known(lineage);
    code.is_patched = program_.packages.contains("unsloth") && base.starts_with("trl.");
    return code;
  }

  Config config_of(std::string base, const Lineage& lineage) {
    Config config{.dialect = Dialect::arguments,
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
    Config config = config_of(base, lineage);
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

  const Code& whole_;
  const python::Module& module_;
  const python::Program& program_;
  python::Modules* modules_;
  std::map<std::string, Lineage> lineages_;
  std::map<const Lineage*, std::shared_ptr<const OwnClass>> own_classes_;  // of those
  std::vector<Config> configs_;
};

}  // namespace

std::vector<Config> configs_in(const Code& whole) { return Finder(whole).run(); }

}  // namespace trainargs
