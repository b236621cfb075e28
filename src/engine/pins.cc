#include "engine/pins.h"

#include <algorithm>
#include <memory>

#include "rules/examiner.h"

namespace trainargs {

CodeVersions find_code_versions(const Store& store) {
  Examiner examiner(store.files, {}, {});
  CodeVersions found;
  Stack used = Stack().set(Library::transformers, all_releases());
  used.set(Library::accelerate, all_versions(Library::accelerate));  // the Trainer's own
  Walk walk(store.files, store.paths, store.excludes, Sought::configs);
  store.for_each(walk, [&](Found file) -> std::function<void()> {
    file.is_of_whole_project = true;
    const std::optional<Opened> opened = examiner.open(std::move(file));
    // A page may show the past.
    if (!opened || opened->role != Opened::Role::live ||
        opened->input.sources[0].syntax == Syntax::markdown) {
      return [] {};
    }
    const Input& input = opened->input;
    return [&, limits = limits_of(input, opened->options),
            packages = input.module ? input.module->code->module->program.packages : NameSet()] {
      ++found.files;
      found.limits.insert(found.limits.end(), limits.begin(), limits.end());
      for (const Library library : kCoreLibraries) {
        if (packages.contains(info(library).package) ||
            std::ranges::count(limits, library, &Limit::library) > 0)
          used.set(library, all_versions(library));
      }
    };
  });
  const Narrowed narrowed = narrowed_by(used, found.limits);
  for (const Limit* limit : narrowed.unmet) found.unmet.push_back(*limit);
  found.stack = without_clashes(narrowed.stack);
  return found;
}

}  // namespace trainargs
