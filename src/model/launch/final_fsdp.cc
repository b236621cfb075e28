#include "model/launch/final_fsdp.h"

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/launch_tables.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

/// Whether the Trainer, with `fsdp` on, sets the key over the launcher's variable for it.
bool trainer_wins(FsdpKey key, const Reading& reading, const FsdpRun& trainer, bool is_fsdp2) {
  if (versions_with(kTrainerDefaultBeatsLauncher, info(key).name).contains(reading.release()))
    return true;
  const bool asks_to_wrap = among(words_of(reading[Field::fsdp]), "auto_wrap") ||
                            reading.behaves(Behaviour::fsdp_is_a_switch);
  if (key == FsdpKey::sharding_strategy) {
    return is_fsdp2 ? trainer.is_fsdp2()
                    : !strategy_words(reading[Field::fsdp]).empty() &&
                          !reading.behaves(Behaviour::fsdp1_strategy_needs_environment);
  }
  if (key == FsdpKey::cpu_offload) return trainer[key].truthy();
  if (key == FsdpKey::auto_wrap_policy) return asks_to_wrap;
  if (is_wrap_criterion(key)) return asks_to_wrap && trainer[key].truthy();
  return trainer.origin(key) != nullptr;
}

/// The Trainer's own run, with the arguments that became keys of `fsdp_config`.
FsdpRun with_old_arguments(const Reading& reading, FsdpRun run) {
  for (const auto& [field, key] :
       {std::pair{Field::fsdp_min_num_params, FsdpKey::min_num_params},
        {Field::fsdp_transformer_layer_cls_to_wrap, FsdpKey::transformer_layer_cls_to_wrap}}) {
    if (!reading.is_on(field) || !reading.written(field) || run[key].truthy()) continue;
    run.set(key, fsdp_meaning(key, reading[field]).value_or(Value()), reading.written(field));
    if (among(words_of(reading[Field::fsdp]), "auto_wrap")) {
      run.set(FsdpKey::auto_wrap_policy,
              key == FsdpKey::min_num_params ? "SIZE_BASED_WRAP" : "TRANSFORMER_BASED_WRAP");
    }
  }
  return run;
}

}  // namespace

std::optional<FsdpRun> launcher_fsdp(const AccelerateLaunch& launch) {
  FsdpRun run = framework_fsdp(launch.root, FsdpReader::accelerate);
  return run.enabled() && launch.mode() ? std::optional(std::move(run)) : std::nullopt;
}

bool acts_without_fsdp(FsdpKey key, const Reading& reading) {
  return !reading.behaves(Behaviour::fsdp_is_a_switch) &&
         (key == FsdpKey::activation_checkpointing || key == FsdpKey::limit_all_gathers);
}

std::optional<FsdpRun> final_fsdp(const Reading& reading,
                                  const std::optional<AccelerateLaunch>& launch) {
  const FsdpBlock* block = reading.fsdp_block();
  std::optional<FsdpRun> run = launch ? launcher_fsdp(*launch) : std::nullopt;
  const bool is_on = reading.is_on(Field::fsdp) && block;
  if (!run) return is_on ? std::optional(with_old_arguments(reading, block->run)) : std::nullopt;
  if (reading.written(Field::fsdp) && !reading.knows(Field::fsdp)) return std::nullopt;
  if (!block) return run;
  const FsdpRun trainer = with_old_arguments(reading, block->run);
  for (const FsdpKey key : kAllFsdpKeys) {  // the version comes first
    if (is_on ? trainer_wins(key, reading, trainer, run->is_fsdp2())
              : acts_without_fsdp(key, reading) && trainer.origin(key)) {
      run->set(key, trainer[key], trainer.origin(key));
    }
  }
  if (!run->origin(FsdpKey::state_dict_type) && !reading.behaves(Behaviour::fsdp_is_a_switch))
    run->set(FsdpKey::state_dict_type, run->is_fsdp2() ? "SHARDED_STATE_DICT" : "FULL_STATE_DICT");
  return run;
}

}  // namespace trainargs
