// What the target's FSDP cannot do.
#include "base/json_text.h"
#include "base/text.h"
#include "migrate/fsdp/fsdp_writer.h"
#include "model/launch/fsdp2_limits.h"
#include "rules/fsdp/fsdp_advice.h"

namespace trainargs {

void FsdpWriter::refuse(FsdpKey key, std::string message, std::string help) {
  const Entry* entry = run_.origin(key);
  draft_.findings
      .error(Rule::cannot_carry, entry ? path(*entry) : "fsdp",
             entry ? entry->value.span() : draft_.span(Field::fsdp), std::move(message))
      .with_help(std::move(help));
}

void FsdpWriter::choose_version() {
  const std::optional<int> version = draft_.options.fsdp_version;
  if (!version || Value(*version) == run_[FsdpKey::version]) return;
  version_changed_ = true;
  run_.set(FsdpKey::version, *version, run_.origin(FsdpKey::version));
}

void FsdpWriter::refuse_what_the_target_lacks() {
  const std::string strategy = lower(run_[FsdpKey::sharding_strategy].text());
  if (!has(target_, Field::fsdp)) {
    refuse(FsdpKey::version, concat(draft_.target_name(), " has no FSDP"),
           "`--drop fsdp --drop fsdp_config` leaves it out");
  } else if (run_.is_fsdp2() && spelled(FsdpKey::version).empty()) {
    refuse(FsdpKey::version,
           concat("the Trainer of ", draft_.target_name(), " cannot turn FSDP2 on"),
           "`--fsdp-version 1` writes the nearest FSDP1 run, and `--to` picks a later release");
    run_.set(FsdpKey::version, 1, run_.origin(FsdpKey::version));
    version_changed_ = true;
  } else if (run_.is_fsdp2() && needs_fsdp1(strategy) && input_.is_stored && !version_changed_) {
    // It ran, and so on a release whose FSDP2 ignored the word.
    run_.set(FsdpKey::sharding_strategy, "SHARD_GRAD_OP", run_.origin(FsdpKey::sharding_strategy));
  } else if (run_.is_fsdp2() && needs_fsdp1(strategy) && (version_changed_ || run_.enabled())) {
    refuse(FsdpKey::sharding_strategy,
           concat("FSDP2 has no ", upper(strategy),
                  ": it would shard over all devices, and the replication would be lost"),
           "stay on FSDP1 with `--fsdp-version 1`, or give FSDP2 a `parallelism_config` with "
           "dp_replicate_size");
  } else if (run_.enabled() && !releases_with_choice(Field::fsdp, strategy).contains(target_)) {
    refuse(FsdpKey::sharding_strategy, concat(draft_.target_name(), " has no \"", strategy, "\""),
           "choose another with `--set fsdp=...`, or a later release with `--to`");
    // What --best-effort writes; it also spares the reader a second error for the same word.
    run_.set(FsdpKey::sharding_strategy,
             strategy == "hybrid_shard" ? "FULL_SHARD" : "SHARD_GRAD_OP",
             run_.origin(FsdpKey::sharding_strategy));
  }
  if (version_changed_ && run_.is_fsdp2() &&
      run_[FsdpKey::state_dict_type].text() == "LOCAL_STATE_DICT") {
    refuse(FsdpKey::state_dict_type, "FSDP2 has no LOCAL_STATE_DICT",
           "choose `--set fsdp_config.state_dict_type=SHARDED_STATE_DICT`");
  }
  for (const FsdpKey key : {FsdpKey::xla, FsdpKey::xla_fsdp_v2}) {
    if (run_[key].truthy() && spelled(key).empty()) {
      refuse(key, concat(draft_.target_name(), " has no `", info(key).name, "`"),
             "pick a later release with `--to`");
    }
  }
}

void FsdpWriter::fit_to_fsdp2() {
  if (!version_changed_ || !run_.is_fsdp2()) return;
  for (Fsdp2Obstacle& obstacle : fsdp2_obstacles(run_, draft_[Field::optim].text())) {
    const Entry* entry = obstacle.entry;
    draft_.findings
        .error(Rule::cannot_carry, entry ? path(*entry) : "optim",
               entry ? entry->value.span() : draft_.span(Field::optim), std::move(obstacle.message))
        .with_help(std::move(obstacle.help));
  }
  if (run_.enabled() && run_[FsdpKey::auto_wrap_policy].text() == "NO_WRAP") {
    draft_.findings
        .note(Rule::trainer_change, dotted(kFsdpBlock, info(FsdpKey::auto_wrap_policy).name), {},
              "wrapping: with PEFT adapters the Trainer wraps each layer under FSDP1 unasked, and "
              "under FSDP2 it does not")
        .with_help("that takes more memory; TRANSFORMER_BASED_WRAP wraps them");
  }
  constexpr FsdpKey kRecomputing = FsdpKey::activation_checkpointing;
  if (!run_.enabled() || !run_[kRecomputing].truthy()) return;
  trainer_recomputes_ = true;
  run_.set(kRecomputing, false, run_.origin(kRecomputing));
  draft_.set(checkpointing_field(draft_.source), true);
  draft_.findings
      .note(Rule::replaced_value, dotted(kFsdpBlock, info(kRecomputing).name), {},
            concat("the Trainer's `", name_of(checkpointing_field(target_)),
                   "` takes the place of FSDP's own"))
      .with_help(std::string(kRecomputesWithOtherDropout));
}

void FsdpWriter::report_loading_change() {
  constexpr FsdpKey kLoading = FsdpKey::cpu_ram_efficient_loading;
  constexpr Behaviour kTellsModel = Behaviour::fsdp_argument_sets_environment;
  const bool was_in_effect =
      input_.reader != FsdpReader::trainer || behaves(draft_.source, kTellsModel);
  if (!run_.enabled() || !run_[kLoading].truthy() || !was_in_effect ||
      behaves(target_, kTellsModel) || spelled(kLoading).empty())
    return;
  const Entry* entry = run_.origin(kLoading);
  draft_.findings
      .warning(Rule::trainer_change, dotted(kFsdpBlock, info(kLoading).name),
               entry ? entry->key_span : Span(),
               concat("loading: in ", draft_.target_name(),
                      " every process reads the weights, despite `", info(kLoading).name, "`"))
      .with_help(
          "set the environment variable ACCELERATE_USE_FSDP=true, as `accelerate launch` does");
}

void FsdpWriter::warn_dropped(FsdpKey key) {
  const Entry* entry = run_.origin(key);
  const std::string name = entry ? path(*entry) : dotted(kFsdpBlock, info(key).name);
  if (draft_.findings.mentions(Rule::dropped_setting, name)) return;
  draft_.findings
      .warning(Rule::dropped_setting, name, entry ? entry->key_span : Span(),
               concat("the Trainer of ", draft_.target_name(), " cannot be given `", info(key).name,
                      "` ", brief(run_[key])))
      .with_help(key == FsdpKey::auto_wrap_policy && run_.enabled()
                     ? "name the classes to wrap"
                     : what_would_work(key, run_[key], target_));
}

}  // namespace trainargs
