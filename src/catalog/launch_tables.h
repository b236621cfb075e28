// The tables that the build generates from schemas/launch.json and schemas/model_layers.json.
#pragma once

#include <span>
#include <string_view>

#include "catalog/library_tables.h"

namespace trainargs {

// The versions of Accelerate in which...
/// ...a flag wins over the same key in a block of the launch config. Before, the file won.
extern const ReleaseSet kFlagsBeatConfigBlocks;
extern const ReleaseSet kFlagsTakeDashes;
extern const ReleaseSet kFlagsMayBeAbbreviated;
/// ...a launch config may leave `num_processes` to the flag.
extern const ReleaseSet kFlagMayGiveProcessCount;
/// ...the default of `fsdp_min_num_params` is an integer. Before, it crashed as "100000000.0".
extern const ReleaseSet kDefaultWrapSizeWorks;
extern const ReleaseSet kStrategyMayBeAName;
extern const ReleaseSet kStrategyMayBeLowerCase;
/// ...a bare `no` for `mixed_precision` is turned back into the word.
extern const ReleaseSet kPrecisionMayBeFalse;
/// ...`no_sync` is handed on to DeepSpeed at any stage of ZeRO.
extern const ReleaseSet kNoSyncReachesZero;

/// The versions of DeepSpeed that refuse `no_sync` while gradients are sharded.
extern const ReleaseSet kZeroRefusesNoSync;
/// Those in which ZeRO-2 and ZeRO-3 were seen to train apart under accumulation.
extern const ReleaseSet kZeroAccumulatesOtherwise;
/// The versions of torch whose `load` allows only some imports.
extern const ReleaseSet kTorchRestrictsLoading;
extern const std::span<const std::string_view> kOptimizersWithoutFsdp2;

// The versions of TRL in which...
/// ...RLOO trains in a loop of its own, as PPO does in all.
extern const ReleaseSet kRlooHasOwnLoop;
/// ...a batch counts completions, and must hold whole groups of them.
extern const ReleaseSet kGroupsAreChecked;
/// ...that batch spans all steps of an accumulation.
extern const ReleaseSet kGroupsSpanAccumulation;
extern const ReleaseSet kChecksEvaluationGroups;
/// ...DPO's reference model gets the whole DeepSpeed config, with its optimizer and scheduler.
extern const ReleaseSet kReferenceModelGetsSchedule;

/// The releases whose Trainer takes FSDP and DeepSpeed from `accelerate launch`.
extern const ReleaseSet kTrainerObeysLauncher;

/// "distributed_type=FSDP", with the versions of Accelerate that take the value; sorted.
extern const std::span<const VersionedName> kLaunchChoices;

/// FSDP keys, with the releases whose Trainer overrides the launcher even with its own default.
extern const std::span<const VersionedName> kTrainerDefaultBeatsLauncher;

struct ModelType {
  std::string_view name;  // `model_type` in a config.json
  Names layers;
  bool holds_other_models;
};
extern const std::span<const ModelType> kModelTypes;

/// A part of a model's name, and how the types begin that such a model may be of.
struct ModelName {
  std::string_view part;
  Names type_prefixes;
};
extern const std::span<const ModelName> kModelNames;

}  // namespace trainargs
