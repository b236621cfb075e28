#include "compare/meeting.h"

#include <algorithm>

#include "compare/run.h"
#include "project/configs/detect.h"

namespace trainargs {

Versions Versions::of(const Config& config, const Stack& from) {
  Versions versions{known_release(config, from.release()), {}};
  const ClassInfo* known = find_class(config.class_name);
  if (!known) return versions;
  const Stack told = config.origin        ? config.origin->target_libraries
                     : config.is_snapshot ? Stack()
                                          : from;
  Subclass subclass =
      told.has(known->library) ? Subclass(*known, told) : Subclass(*known, config.entries());
  if (subclass.fits()) versions.subclass = std::move(subclass);
  return versions;
}

Stack common_libraries(std::span<const Versions> runs) {
  std::vector<const Subclass*> classes;
  for (const Versions& run : runs) {
    if (!run.subclass || (!classes.empty() && &run.subclass->info() != &classes[0]->info()))
      return {};
    classes.push_back(&*run.subclass);
  }
  Stack common;
  if (classes.empty()) return common;
  for (const ClassInfo* layer : classes[0]->layers()) {
    ReleaseSet shared = layer->versions;
    ReleaseSet any;
    for (const Subclass* subclass : classes) {
      shared = shared & subclass->versions(*layer);
      any = any | subclass->versions(*layer);
    }
    if (shared.empty()) common.set(layer->library, ReleaseSet::of(any.last()));
  }
  return common;
}

ReleaseSet common_releases(std::span<const Versions> runs,
                           std::span<const Config* const> unversioned) {
  std::optional<Release> newest;
  for (const Versions& run : runs) newest = std::max(newest, run.release);
  Release needed = newest.value_or(kLatest);
  ReleaseSet also;
  for (const Config* config : unversioned) {
    if (config->dialect != Dialect::arguments) continue;
    const Value* fsdp_config = config->root.find("fsdp_config");
    needed = std::max(needed, assume_source(config->entries(), fsdp_config, needed));
    if (assume_source(config->entries(), fsdp_config, kLatest) == kLatest)
      also = ReleaseSet::of(kLatest);
  }
  return ReleaseSet::of(needed) | also;
}

}  // namespace trainargs
