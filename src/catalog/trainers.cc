#include "catalog/trainers.h"

#include <algorithm>

#include "base/text.h"

namespace trainargs {

const TrainerInfo* find_trainer(std::string_view full_name) {
  if (!full_name.ends_with("Trainer")) return nullptr;
  const std::optional<Library> library = find_library(full_name.substr(0, full_name.find('.')));
  const auto found = std::ranges::find_if(kTrainers, [&](const TrainerInfo& trainer) {
    return trainer.library == library && trainer.name == last_part(full_name, '.');
  });
  return found == kTrainers.end() ? nullptr : &*found;
}

const TrainerKeyword* find_keyword(const TrainerInfo& trainer, std::string_view name) {
  const auto found = std::ranges::find(trainer.keywords, name, &TrainerKeyword::name);
  return found == trainer.keywords.end() ? nullptr : &*found;
}

ReleaseSet versions_taking(const TrainerInfo& trainer, std::string_view keyword) {
  const TrainerKeyword* known = find_keyword(trainer, keyword);
  return known ? known->versions | known->deprecated | trainer.takes_any : trainer.takes_any;
}

ReleaseSet versions_using(Library library, std::string_view config) {
  ReleaseSet versions;
  for (const TrainerInfo& trainer : kTrainers) {
    for (const TrainerEra& era : trainer.eras) {
      if (trainer.library == library && era.config == config) versions = versions | era.versions;
    }
  }
  return versions;
}

}  // namespace trainargs
