// The constructors of the libraries' trainers, from schemas/trainers.json.
#pragma once

#include <span>
#include <string_view>

#include "catalog/stack.h"

namespace trainargs {

struct TrainerKeyword {
  std::string_view name;
  ReleaseSet versions;
  ReleaseSet deprecated;  // these take it too, and pass it on under its new name
  std::string_view successor;
};

struct TrainerEra {
  ReleaseSet versions;
  std::string_view home;    // the module to import it from
  std::string_view config;  // the class that its `args` should have
  std::string_view needs;   // a field of that class which the constructor always reads
  int args_at;              // among the positional parameters; -1 if it has none
};

struct TrainerInfo {
  Library library;
  std::string_view name;
  ReleaseSet versions;
  ReleaseSet takes_any;  // with `**kwargs`
  std::span<const TrainerEra> eras;
  std::span<const TrainerKeyword> keywords;
};

extern const std::span<const TrainerInfo> kTrainers;

/// By full name: "trl.SFTTrainer".
[[nodiscard]] const TrainerInfo* find_trainer(std::string_view full_name);
[[nodiscard]] const TrainerKeyword* find_keyword(const TrainerInfo& trainer, std::string_view name);

/// The versions whose constructor does not refuse the keyword.
[[nodiscard]] ReleaseSet versions_taking(const TrainerInfo& trainer, std::string_view keyword);

/// The versions in which a trainer takes a class of this name.
[[nodiscard]] ReleaseSet versions_using(Library library, std::string_view config);

}  // namespace trainargs
