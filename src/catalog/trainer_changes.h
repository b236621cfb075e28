// What each release's Trainer does with the same settings, and with a checkpoint. The tables are
// made from schemas/trainer_changes.json and schemas/resuming.json.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "catalog/tables.h"

namespace trainargs {

/// A field, or one member of the mapping that it holds.
struct SettingPlace {
  Field field;
  std::string_view member;
};

enum class SettingTest : std::uint8_t { is, is_not, above, below, at_most };

struct SettingCondition {
  SettingPlace place;
  SettingTest test;
  std::string_view json;  // what it is held against, unless that is another field
  std::optional<Field> other;
};

/// Models that the Trainer treats alike.
struct ModelFamily {
  std::string_view name;
  ReleaseSet releases;
  Names classes;
};

struct TrainerCase {
  ReleaseSet releases;
  unsigned families;  // a bit for each of kModelFamilies
  std::span<const SettingCondition> when;
  std::string_view way;  // what the Trainer then does, as a verb phrase; empty if moot
};

/// A setting that may bring an old way back.
struct Compensation {
  SettingPlace place;
  std::string_view json;
};

enum class Affects : std::uint8_t { training, logs, checkpoints };

/// One thing that Trainers do in several ways.
struct TrainerChange {
  std::string_view name;
  std::optional<Field> key;
  std::span<const SettingCondition> when;  // the runs that it touches
  std::span<const TrainerCase> cases;      // the first that fits holds
  std::span<const Compensation> compensations;
  std::string_view help;
  Affects affects;
  bool regroups_optimizer;  // so that one way cannot load the optimizer that another saved
};

struct Resuming {
  ReleaseSet read_safetensors;
  ReleaseSet read_safetensors_by_default;
  ReleaseSet allow_numpy_in_rng_state;   // under the name that the installed NumPy has for it
  ReleaseSet always_restrict_rng_state;  // the others leave `weights_only` to torch
  ReleaseSet refuse_old_torch;
  ReleaseSet take_intervals_from_state;
  ReleaseSet take_batch_size_from_state;
  ReleaseSet need_batch_size_in_state;
  ReleaseSet need_control_in_state;
  std::span<const Spelling> state_keys;  // those of trainer_state.json that some releases refuse
  std::string_view restricting_torch;    // the first whose torch.load restricts imports
  std::string_view old_numpy_import;     // how NumPy 1 pickles an array
};

extern const std::span<const ModelFamily> kModelFamilies;
extern const std::span<const TrainerChange> kTrainerChanges;
extern const Resuming kResuming;

}  // namespace trainargs
