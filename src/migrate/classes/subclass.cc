// The class of a migration: which it is, and in which versions it starts and ends.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "catalog/clashes.h"
#include "migrate/draft.h"
#include "model/classes/recognize.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

std::string title(const ClassInfo& layer, ReleaseSet versions) {
  return concat(info(layer.library).title, " ", describe(layer.library, versions));
}

bool moves_a_library(const Draft& draft) {
  return std::ranges::any_of(kAllLibraries, [&](Library library) {
    return !info(library).classes.empty() && draft.options.to.has(library);
  });
}

void find_class_of_snapshot(Draft& draft) {
  const Config& config = draft.config;
  const bool is_dump = config.class_name.empty() && moves_a_library(draft);
  const ClassInfo* known = is_dump ? class_of_dump(config) : find_class(config.class_name);
  if (!known) return;
  const Subclass fitted = config.origin && config.origin->target_libraries.has(known->library)
                              ? Subclass(*known, config.origin->target_libraries)
                              : Subclass(*known, config.entries());
  const bool is_stated = draft.options.from.has(known->library);
  draft.subclass = !fitted.fits() && is_stated ? Subclass(*known, draft.options.from) : fitted;
  if (is_stated) draft.subclass = draft.subclass->narrowed(draft.options.from);
  draft.class_defaults_bind = draft.subclass->fits();
}

/// The versions that take most of the config's keys, and of those the nearest to the target.
Stack assumed_stack(const Draft& draft, const ClassInfo& known) {
  ReleaseSet versions = known.versions;
  for (const Entry& entry : draft.config.entries()) {
    const ReleaseSet taking = versions & versions_declaring(known, entry.key);
    if (!entry.key.field() && !taking.empty()) versions = taking;
  }
  const std::optional<Release> target = draft.options.to.newest_of(known.library);
  if (target) versions = ReleaseSet::of(closest(versions, *target));
  return Stack().set(known.library, versions);
}

void find_class_of_written(Draft& draft) {
  const Config& config = draft.config;
  const Stack stated =
      draft.options.from.filled_from(config.origin ? config.origin->target_libraries : Stack());
  const std::optional<Recognized> found = recognize(config, stated.filled_from(draft.options.to));
  if (!found) return;
  const ClassInfo& known = found->subclass.info();
  const bool is_vouched_for = stated.names(known.library) ||
                              (stated.has(known.library) && draft.options.to.names(known.library));
  if (!found->is_certain && !is_vouched_for) return;
  draft.class_defaults_bind = stated.has(known.library) && !info(known.library).is_framework;
  draft.subclass.emplace(known, stated.has(known.library) ? stated : assumed_stack(draft, known));
  if (!draft.subclass->fits()) draft.subclass.reset();
}

void report_missing_class(Draft& draft, const ClassInfo& layer, ReleaseSet wanted) {
  const Release nearest = closest(layer.versions, wanted.last());
  const bool went = nearest < wanted.last();
  const std::string_view version = info(layer.library, nearest).last;
  draft.findings
      .error(Rule::cannot_carry, {}, {},
             concat(title(layer, wanted), " has no ", layer.name, ": the ", went ? "last" : "first",
                    " version with it is ", version))
      .with_help(concat("choose that with `--to ", name_of(draft.target), ",",
                        info(layer.library).package, "=", version, "`",
                        went && !layer.help.empty() ? concat("; ", layer.help) : ""));
}

/// The class under its name in these versions.
const ClassInfo& renamed_class(const ClassInfo& known, ReleaseSet versions) {
  if (!(known.versions & versions).empty()) return known;
  for (const ClassInfo& other : info(known.library).classes) {
    if ((other.name == known.successor || other.successor == known.name) &&
        !(other.versions & versions).empty()) {
      return other;
    }
  }
  const ClassInfo* successor = find_class(known.library, known.successor);
  return successor && versions.last() > known.versions.last() ? *successor : known;
}

void report_new_home(Draft& draft) {
  const ClassInfo& from = draft.subclass->info();
  const ClassInfo& to = draft.target_class->info();
  const ReleaseSet versions = draft.target_class->versions(to);
  const std::string_view home = home_of(to, versions.last());
  if (&from == &to && home == home_of(from, draft.subclass->versions(from).last())) return;
  draft.result.target_class = concat(home, ".", to.name);
  draft.findings
      .warning(Rule::subclass_fields, {}, {},
               concat("in ", title(to, versions), " the class is ", draft.result.target_class))
      .with_help(concat("write `from ", home, " import ", to.name, "`"));
}

void report_unmet_requirement(Draft& draft) {
  const Subclass& target = *draft.target_class;
  const Stack stack = Stack::of(draft.target).filled_from(target.stack());
  for (const ClassInfo* layer : target.layers()) {
    for (const Library other : kAllLibraries) {
      const Requirement* unmet = nullptr;
      for (const Release version : stack.has(other) ? target.versions(*layer) : ReleaseSet()) {
        unmet = requirement(layer->library, version, other);
        if (unmet && !(unmet->allowed & stack[other]).empty()) unmet = nullptr;
        if (!unmet) break;
      }
      if (!unmet) continue;
      draft.findings
          .warning(Rule::subclass_fields, {}, {},
                   concat(title(*layer, target.versions(*layer)), " does not go with ",
                          info(other).title, " ", describe(other, stack[other]), ": it requires ",
                          unmet->specifier))
          .with_help(concat("name versions that go together, as in `--to VERSION,",
                            info(layer->library).package, "=VERSION`"));
    }
  }
}

/// The versions of the class that work with the target's Transformers.
ReleaseSet running_versions(const Draft& draft, const ClassInfo& layer) {
  const std::string trainer = concat(layer.name.substr(0, layer.name.rfind("Config")), "Trainer");
  // The files of a batch all ask the same.
  thread_local std::map<const ClassInfo*, std::pair<ReleaseSet, ReleaseSet>> last_answers;
  auto& [targets, running] = last_answers[&layer];
  if (std::exchange(targets, draft.targets) == draft.targets) return running;
  running = {};
  for (const Release version : layer.versions) {
    if (!find_clash(layer.library, ReleaseSet::of(version), Library::transformers, draft.targets,
                    trainer))
      running = running | ReleaseSet::of(version);
  }
  return running;
}

/// A library that the target leaves out stays, in those of its versions that run with the target.
/// If none does, it moves to the nearest that does.
Stack target_with_running_libraries(Draft& draft) {
  Stack to = draft.options.to;
  for (const ClassInfo* layer : std::vector(draft.subclass->layers())) {
    const ReleaseSet running = running_versions(draft, *layer);
    if (!draft.is_moving() || to.has(layer->library) || running.empty() ||
        info(layer->library).is_framework) {
      continue;
    }
    const ReleaseSet own = draft.subclass->versions(*layer);
    if ((own & running).empty()) {
      to.set(layer->library, ReleaseSet::of(closest(running, own.last())));
    } else {
      draft.subclass = draft.subclass->narrowed(Stack().set(layer->library, running));
    }
  }
  return to;
}

void choose_target_class(Draft& draft) {
  const Stack to = target_with_running_libraries(draft);
  const Subclass source = *draft.subclass;
  draft.target_class = source;
  if (std::ranges::none_of(source.layers(),
                           [&](const ClassInfo* layer) { return to.has(layer->library); })) {
    return;
  }
  const Stack stack = to.filled_from(source.stack());
  const Subclass target(renamed_class(source.info(), stack[source.info().library]), stack);
  for (const ClassInfo* layer : target.layers()) {
    if (target.versions(*layer).empty())
      return report_missing_class(draft, *layer, stack[layer->library]);
  }
  // A range of versions is written for its newest.
  Stack newest_ones;
  for (const ClassInfo* layer : target.layers()) {
    if (to.has(layer->library))
      newest_ones.set(layer->library, ReleaseSet::of(target.versions(*layer).last()));
  }
  draft.target_class.emplace(target.info(), newest_ones.filled_from(target.stack()));
  if (draft.is_snapshot()) draft.subclass = source.likeliest(draft.config.entries());
  draft.subclass = draft.subclass->narrowed(Stack::of(draft.source)).narrowed(stack);
  // A framework's recipe has keys of many classes, and no deprecations say what became of them.
  draft.carries_class = draft.is_snapshot() || !info(source.info().library).is_framework;
  if (draft.carries_class) report_new_home(draft);
}

void report_unknown_class(Draft& draft) {
  const Config& config = draft.config;
  // A dump names no class, and is of a subclass if it has keys of its own.
  draft.unknown_class =
      !config.class_name.empty() || std::ranges::any_of(config.entries(), [&](const Entry& entry) {
        return !entry.key.field() && !is_machine_state(entry.key, config);
      });
  if (!draft.unknown_class) return;
  const bool stays_behind = draft.subclass && draft.options.to.has(draft.subclass->info().library);
  draft.findings
      .add(stays_behind ? Severity::warning : Severity::note, Rule::unknown_class, {}, {},
           concat("the defaults of ",
                  config.class_name.empty() ? "this subclass" : config.class_name,
                  " are not known, so every field is written",
                  draft.is_moving() ? "; only the fields of Transformers were moved" : ""))
      .with_help(stays_behind ? concat("its fields fit no version; name the nearest with `--from ",
                                       info(draft.subclass->info().library).package, "=VERSION`")
                              : "");
}

}  // namespace

void choose_class(Draft& draft) {
  const Config& config = draft.config;
  const bool is_read_from_project = config.is_snapshot && config.own_class;
  if (config.is_tracker_log || is_stock_class(config.class_name) || is_read_from_project) return;
  if (config.is_snapshot) {
    find_class_of_snapshot(draft);
  } else {
    find_class_of_written(draft);
  }
  if (!draft.subclass || !draft.subclass->fits()) {
    if (config.is_snapshot) report_unknown_class(draft);
    return;
  }
  Migration& result = draft.result;
  const ClassInfo& known = draft.subclass->info();
  if (result.class_name.empty()) {
    result.class_name =
        concat(home_of(known, draft.subclass->versions(known).last()), ".", known.name);
  }
  result.subclass_versions = draft.subclass->describe();
  result.source_libraries = draft.subclass->stack();
  choose_target_class(draft);
  result.target_libraries = draft.target_class->stack();
  if (!draft.options.to.empty() && draft.is_snapshot()) report_unmet_requirement(draft);
  const bool was_moved = config.origin && config.origin->source != config.origin->target;
  if ((draft.is_moving() || was_moved) && draft.is_snapshot() && !draft.carries_class &&
      !draft.options.to.has(known.library)) {
    draft.findings
        .note(Rule::subclass_fields, {}, {},
              concat("only the fields of Transformers were moved; those of the subclass are as in ",
                     draft.subclass->describe()))
        .with_help(concat("`--to ", name_of(draft.target), ",", info(known.library).package,
                          "=VERSION` moves them too"));
    // The file is then likely to meet a later version, whose defaults must not change the run.
    draft.target_class = draft.subclass->onward();
  }
}

}  // namespace trainargs
