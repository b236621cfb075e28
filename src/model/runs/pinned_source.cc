#include "model/runs/pinned_source.h"

#include "project/configs/detect.h"
#include "project/pins/stack_choice.h"

namespace trainargs {
namespace {

/// `>=4.30` does not tell which version the config was written for.
bool is_open_ended(Library library, ReleaseSet versions) {
  return versions.contains(newest(library)) && versions.first() != versions.last();
}

}  // namespace

PinnedSource pinned_source(PinFinder& finder, const Input& input, const Config& config,
                           const Stack& from, const Stack& to) {
  PinnedSource source{from};
  const Source& file = input.sources[0];
  const bool is_file = !among({kStandardInput, "<command line>"}, file.path);
  if (!is_file || config.dialect != Dialect::arguments || config.syntax == Syntax::pickle ||
      config.is_snapshot || config.origin)
    return source;
  const Pins pins = with_installs(file, finder.pinned(folder_of(file.path)));
  const Stack allowed = stack_to_check(from, pins);
  for (const Library library : kAllLibraries) {
    ReleaseSet versions = allowed[library];
    if (from.has(library) || versions.empty() || is_open_ended(library, versions)) continue;
    if (library == Library::transformers) {
      // A config that no pinned release takes was written for another.
      versions = versions & releases_with_fields(config);
      if (versions.empty()) return {from};
      source.evidence = pins[library] ? pins[library]->place() : "the pins";
    }
    const std::optional<Release> target = to.newest_of(library);
    source.stack.set(
        library, ReleaseSet::of(target && versions.contains(*target) ? *target : versions.last()));
  }
  return source;
}

}  // namespace trainargs
