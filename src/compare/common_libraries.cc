#include "compare/common_libraries.h"

#include <vector>

#include "run/subclass.h"

namespace trainargs {

Stack common_libraries(std::span<const Config* const> configs) {
  std::vector<Subclass> classes;
  for (const Config* config : configs) {
    const ClassInfo* known = find_class(config->class_name);
    if (!known || (!classes.empty() && known != &classes.front().info())) return {};
    if (config->origin && config->origin->target_libraries.has(known->library)) {
      classes.emplace_back(*known, config->origin->target_libraries);
    } else {
      classes.emplace_back(*known, config->entries());
    }
    if (!classes.back().fits()) return {};
  }
  Stack common;
  if (classes.empty()) return common;
  for (const ClassInfo* layer : classes.front().layers()) {
    ReleaseSet shared = layer->versions;
    ReleaseSet any;
    for (const Subclass& subclass : classes) {
      shared = shared & subclass.versions(*layer);
      any = any | subclass.versions(*layer);
    }
    if (shared.empty()) common.set(layer->library, ReleaseSet::of(any.last()));
  }
  return common;
}

}  // namespace trainargs
