// What FSDP2 dies on, or gets wrong.
#include "model/launch/fsdp2_limits.h"
#include "rules/launch/launch_rules.h"
#include "rules/rules.h"

namespace trainargs {

void check_fsdp2_run(const FsdpRun& run, const Entry* optimizer, Findings& findings) {
  for (Fsdp2Obstacle& obstacle : fsdp2_obstacles(run, optimizer ? optimizer->value.text() : "")) {
    const Entry& entry = obstacle.entry ? *obstacle.entry : *optimizer;
    findings
        .add(kCrash, Rule::fsdp_version, entry.key, entry.value.span(), std::move(obstacle.message))
        .with_help(std::move(obstacle.help));
  }
}

void check_fsdp2_recomputing(const FsdpRun& run, Findings& findings) {
  const Entry* recomputing = run.origin(FsdpKey::activation_checkpointing);
  if (run.enabled() && run.is_fsdp2() && recomputing &&
      run[FsdpKey::activation_checkpointing].truthy()) {
    findings
        .add(kAdvice, Rule::fsdp_version, recomputing->key, recomputing->value.span(),
             std::string(kRecomputesWithOtherDropout))
        .with_help("turn this off, and the Trainer's own checkpointing on");
  }
}

void check_fsdp2(const Subject& subject, Findings& findings) {
  const bool knows_version = !subject.is_on(Field::fsdp) || subject.knows_fsdp_config();
  if (!subject.fsdp() || !knows_version) return;
  check_fsdp2_run(*subject.fsdp(), subject.written(Field::optim), findings);
  // With both on, the run does not start, and that finding says which to keep.
  if (!subject.is_on(Field::activation_checkpointing))
    check_fsdp2_recomputing(*subject.fsdp(), findings);
}

}  // namespace trainargs
