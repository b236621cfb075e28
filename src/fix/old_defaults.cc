#include "fix/old_defaults.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/migration.h"
#include "model/classes/meanings.h"
#include "model/constructor.h"
#include "project/project_root.h"
#include "rules/code/arguments_home.h"
#include "rules/code/model_loading.h"
#include "rules/code/patched_models.h"
#include "rules/missing_names.h"
#include "rules/weigh.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

/// Only the libraries of the class take part, and a class that came later counts from its start.
MigrateOptions move_of(const Config& config, const Stack& source, const Stack& target) {
  MigrateOptions options{.best_effort = true};
  const auto add = [&](Library library, ReleaseSet having) {
    const Release to = target.possible(library).last();
    const Release from = std::max(source.newest_of(library).value_or(to), having.first());
    options.from.set(library, ReleaseSet::of(std::min(from, to)));
    options.to.set(library, ReleaseSet::of(to));
  };
  add(Library::transformers, all_releases());
  const ClassInfo* known = find_class(config.class_name);
  if (known && !info(known->library).is_framework) add(known->library, known->versions);
  return options;
}

/// What is unknown says nothing of the defaults, and a file that it names is not ours to write.
Config known_part_of(const Config& config) {
  Config part{.dialect = Dialect::arguments, .syntax = config.syntax, .root = Mapping()};
  part.class_name = config.class_name;
  for (const Entry& entry : config.entries()) {
    const bool is_of_sharding = entry.key.starts_with("fsdp") || entry.key.is(Field::deepspeed);
    if (!holds_unknown(entry.value) && !is_of_sharding) {
      part.root.mapping()->push_back(entry);
    } else if (entry.key.is(Field::gradient_accumulation_steps)) {
      part.root.mapping()->push_back({entry.key, Value(2).at(entry.value.span())});
    }
  }
  return part;
}

Value as_people_write(const Entry& entry) {
  const List* items = entry.value.list();
  return entry.key.is(Field::report_to) && items && items->size() == 1 ? items->front()
                                                                       : entry.value;
}

/// "Transformers 4.36, TRL 0.8.0": those of one side that differ from the other's.
std::string moving_versions(const Stack& side, const Stack& other) {
  std::vector<std::string> titles;
  for (const Library library : kAllLibraries) {
    if (side[library] != other[library]) titles.push_back(title_of(library, side[library].last()));
  }
  return join(titles, ", ");
}

/// The settings that keep the run of the config, less any that it gives.
Mapping kept_settings(const Config& config, const Sources& sources, const MigrateOptions& options) {
  if (options.from == options.to) return {};
  const Config part = known_part_of(config);
  const Migration migration = migrate(part, sources, options);
  const ClassInfo* known = find_class(config.class_name);
  const bool is_complete = config.code != nullptr;  // else a flag may switch anything on
  Mapping kept;
  for (const Entry& entry : *migration.output.mapping()) {
    const bool is_off =
        known && is_complete &&
        is_switched_off(Subclass(*known, options.to), entry.key,
                        [&](std::string_view name) { return config.root.find(name); });
    const std::optional<Field> field = entry.key.field();
    const bool is_of_class =
        known && Subclass(*known, options.to)
                     .may_set_default(field && alias_of(*field) ? name_of(*alias_of(*field))
                                                                : std::string_view(entry.key));
    const bool touches_run = !is_off && (!field || info(*field).affects_model ||
                                         field == Field::report_to || is_of_class);
    const auto gives = [&](const Entry& given) {
      return stands_for(config.class_name, given.key, entry.key);
    };
    if (touches_run && std::ranges::none_of(config.entries(), gives))
      kept.push_back({entry.key, as_people_write(entry).at({})});
  }
  return kept;
}

std::string name_of_source(const MigrateOptions& options) {
  return concat("As in ", moving_versions(options.from, options.to));
}

/// A class of arguments that a parser fills, as a config that says nothing.
struct ParsedClass {
  ArgumentsHome home;
  Config bare;
  Span parser;
};

std::vector<ParsedClass> parsed_classes(ModuleSubject& code) {
  std::vector<ParsedClass> classes;
  for (const python::DataclassParser& parser : code.training().parsers) {
    const python::Object* made = code.module.object_named_at(parser.span.begin);
    if (!made || made->guard == python::Guard::deliberate) continue;
    for (const python::Spot name : class_names_of_parser(code.flow, code.at(made->node))) {
      const std::optional<ArgumentsHome> home = ArgumentsHome::of_class(code.flow, name);
      if (!home) continue;
      Config bare{.dialect = Dialect::arguments, .root = Mapping()};
      bare.class_name = library_class(home->lineage());
      classes.push_back({*home, std::move(bare), parser.span});
    }
  }
  return classes;
}

Judging judging_of(const Opened& file) {
  return file.options.judging(file.options.stack.possible(Library::transformers).last());
}

/// The one class of model that the run's script loads, or without a script the whole project.
std::string model_class_of(const Opened& file, const Config& config) {
  Index& index = file.project->index;
  ProjectIndex& project = index.project(root_of(index.files(), file.found));
  const python::Module* script = config.script;
  if (!script && file.input.module) script = index.at(file.found.path);
  NameSet classes;
  for (const python::Training* one :
       script ? project.training_under(*script) : project.training_modules())
    classes.merge(model_classes_in(*one->module));
  return classes.size() == 1 ? *classes.begin() : "";
}

class DefaultFinder {
 public:
  DefaultFinder(const Opened& file, const Stack& source)
      : input_(file.input), source_(source), judging_(judging_of(file)) {}

  Diagnostics run() {
    for (const Config& config : input_.configs) {
      if (config.dialect != Dialect::arguments || config.is_snapshot || config.origin) continue;
      if (config.code) {
        in_call(config);
      } else {
        in_settings(config);
      }
    }
    if (input_.module) {
      const Subject subject(*input_.module, input_.sources, judging_, nullptr);
      ModuleSubject code(subject);
      for (const ParsedClass& parsed : parsed_classes(code))
        write_at(parsed.home, parsed.bare, *input_.module, parsed.parser);
      in_loadings(code);
    }
    return std::move(found_);
  }

 private:
  void report(const Config& config, const Span& span, const Mapping& kept,
              const MigrateOptions& move, std::vector<Edit> fix) {
    if (kept.empty()) return;
    std::vector<std::string> settings;
    for (const Entry& entry : kept)
      settings.push_back(concat(entry.key, "=", json_line(entry.value)));
    Finding finding{kAdvice, Rule::changed_default, std::string(kept[0].key), span,
                    concat("defaults have changed since ", moving_versions(move.from, move.to))};
    finding.with_help(concat("write ", join(settings, ", "))).fix = std::move(fix);
    found_.all().push_back(weigh(std::move(finding), {&config, &input_.sources}));
  }

  void write_at(const ArgumentsHome& home, const Config& config, const Config& judged,
                const Span& span) {
    const MigrateOptions move = move_of(config, source_, judging_.stack);
    Mapping kept = kept_settings(config, input_.sources, move);
    std::erase_if(kept, [&](const Entry& entry) { return home.sets(entry.key); });
    Rewriting fix(*judged.code->module);
    home.write(kept, name_of_source(move), fix);
    report(judged, span, kept, move, fix.edits());
  }

  void in_call(const Config& config) {
    const Code& code = *config.code;
    // What the call unpacks is a recipe, which gets them in its turn.
    if (code.guard == python::Guard::deliberate || !code.index || config.is_partial) return;
    python::Flow flow(*code.module, code.index.get());
    if (const auto home = ArgumentsHome::of(flow, flow.values({code.module.get(), code.call})))
      write_at(*home, config, config, code.span);
  }

  /// Where the project's own parser gets them, that has the plain defaults already.
  void in_settings(const Config& config) {
    if (input_.sources[0].syntax == Syntax::markdown || config.entries().empty()) return;
    const MigrateOptions move = move_of(config, source_, judging_.stack);
    Mapping kept = kept_settings(config, input_.sources, move);
    const bool is_parsed_here = config.knows_its_class || config.script ||
                                !config.chain.parser.closed_in.empty() || config.own_class;
    if (is_parsed_here) {
      Config bare{.dialect = Dialect::arguments, .root = Mapping()};
      bare.class_name = config.class_name;
      for (const Entry& plain : kept_settings(bare, input_.sources, move))
        erase_member(kept, plain.key);
    }
    if (kept.empty()) return;
    const Entry& last = config.entries().back();
    report(config, last.key_span, kept, move, {add_entries_after(last, kept)});
  }

  void in_loadings(ModuleSubject& code) {
    const ReleaseSet in_float32 = releases_that(Behaviour::models_load_in_float32);
    const std::optional<Release> from = source_.release();
    if (!from || !in_float32.contains(*from) || in_float32.contains(judging_.release)) return;
    for (const Loading& loading : loadings_in(code)) {
      const std::string_view call = code.tree.text_of(loading.call);
      const std::string_view arguments = call.substr(call.find("from_pretrained"));
      const auto is_given = [&](std::string_view word) { return contains(arguments, word); };
      if (!loading.is_of_model ||
          std::ranges::any_of(std::array{"dtype", "**", "load_in_", "quantization_config"},
                              is_given) ||
          !code.unless(Library::transformers, in_float32, loading.call)) {
        continue;
      }
      const MigrateOptions move = move_of({}, source_, judging_.stack);
      Rewriting fix(code.module);
      fix.add(python::add_arguments(code.tree, loading.call,
                                    {concat("# ", name_of_source(move)), "dtype=\"float32\""}));
      report(*input_.module, code.tree.span(name_of_callee(code.tree, loading.call)),
             {{"dtype", "float32"}}, move, fix.edits());
    }
  }

  const Input& input_;
  const Stack& source_;
  Judging judging_;
  Diagnostics found_;
};

}  // namespace

Stack source_of_file(const Opened& file, const Stack& named, const Stack& by_code) {
  const Stack pinned = stack_to_check({}, file.versions.pins);
  Stack source;
  for (const Library library : {Library::transformers, Library::trl}) {
    const ReleaseSet both = pinned[library] & by_code[library];
    ReleaseSet versions = named.has(library) ? named[library] : both;
    if (versions.empty()) versions = pinned.has(library) ? pinned[library] : by_code[library];
    if (!versions.empty()) source.set(library, ReleaseSet::of(versions.last()));
  }
  return source;
}

Diagnostics find_changed_defaults(const Opened& file, const Stack& source) {
  return DefaultFinder(file, source).run();
}

Diagnostics find_trainer_changes(const Opened& file, const Stack& source,
                                 std::string_view original) {
  Diagnostics changes;
  const auto add_changes_of = [&](const Config& config, const Span& place) {
    const MigrateOptions move = move_of(config, source, file.options.stack);
    if (move.from == move.to) return;
    Config part = known_part_of(config);
    part.architecture = model_class_of(file, config);
    Migration migration = migrate(part, file.input.sources, move);
    for (Diagnostic& finding : migration.findings.all()) {
      // Those that a setting makes up for are changed defaults.
      const bool is_made_up_for =
          migration.output.find(top_key(finding.key)) && contains(finding.help, "--new-defaults");
      // A key that a fix wrote has its value in the target's terms already.
      const bool is_read_anew =
          finding.rule == Rule::replaced_value && contains(original, finding.key);
      if ((finding.rule != Rule::trainer_change && !is_read_anew) || is_made_up_for) continue;
      if (!finding.span.known) finding.span = place;
      changes.all().push_back(std::move(finding));
    }
  };
  for (const Config& config : file.input.configs) {
    if (config.dialect != Dialect::arguments || config.is_snapshot) continue;
    const Span first_key = config.entries().empty() ? Span() : config.entries()[0].key_span;
    add_changes_of(config, config.code ? config.code->span : first_key);
  }
  if (file.input.module) {
    const Judging judging = judging_of(file);
    const Subject subject(*file.input.module, file.input.sources, judging, nullptr);
    ModuleSubject code(subject);
    for (const ParsedClass& parsed : parsed_classes(code))
      add_changes_of(parsed.bare, parsed.parser);
    if (source.release() && *source.release() != judging.release)
      changes.append(weigh(find_patched_models(code, *source.release()),
                           {&*file.input.module, &file.input.sources}));
  }
  return changes;
}

}  // namespace trainargs
