#include "model/runs/trainer_links.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/trainers.h"
#include "project/index/index.h"

namespace trainargs {
namespace {

constexpr std::string_view kGroupSize = "num_generations";

bool samples_groups(const std::string& symbol) {
  const TrainerInfo* trainer = find_trainer(symbol);
  const ClassInfo* config =
      trainer ? find_class(trainer->library, trainer->eras.back().config) : nullptr;
  return config && !versions_declaring(*config, kGroupSize).empty();
}

}  // namespace

/// A trainer that stands on none of TRL's for groups, in a module that works with their size.
Evidence group_trainer_evidence(ProjectIndex& project) {
  for (const python::Training* training : project.training_modules()) {
    if (training->module->named(kGroupSize).empty()) continue;
    for (const python::Lineage& trainer : training->trainers) {
      if (!trainer.own.empty() && std::ranges::none_of(trainer.outside, samples_groups)) {
        return {Confidence::guessed,
                concat("the project's own `", trainer.own[0]->name, "` may take it")};
      }
    }
  }
  return {Confidence::proved};
}

Evidence deepspeed_evidence(ProjectIndex& project) {
  const std::vector<const python::Training*>& modules = project.training_modules();
  const bool has_library_trainer =
      std::ranges::any_of(modules, [](const python::Training* training) {
        return std::ranges::any_of(training->trainers, [](const python::Lineage& trainer) {
          return std::ranges::any_of(trainer.outside, find_trainer);
        });
      });
  if (!has_library_trainer && std::ranges::any_of(modules, &python::Training::starts_deepspeed))
    return {Confidence::guessed, "the project starts DeepSpeed itself, and may take it"};
  return {Confidence::proved};
}

}  // namespace trainargs
