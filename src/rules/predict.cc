#include "rules/predict.h"

#include "rules/launch/launch_rules.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

void check_combinations(Subject& subject, Findings& findings) {
  subject.construct();
  for (const auto family :
       {check_schedule, check_resources, check_deepspeed, check_sharding, check_launcher_flags,
        check_process_count, check_precedence, check_generation_groups, check_wrapped_layers,
        check_trainer_fsdp_keys, check_class_refusals, check_fsdp2, check_idle_settings,
        check_run_clashes, check_script}) {
    family(subject, findings);
  }
}

void check_arguments(const Config& config, const Sources& sources, const Judging& judging,
                     Findings& findings) {
  const std::optional<Recognized> found = recognize(config, judging.stack);
  const Recognized* recognized = found ? &*found : nullptr;
  Subject subject(config, sources, judging, recognized);
  if (config.dialect == Dialect::arguments) {
    check_keys(subject, findings);
    check_unknown_keys(subject, findings);
    check_class_keys(subject, findings);
    check_flags(subject, findings);
    check_null_trackers(subject, findings);
    check_values(subject, findings);
  }
  subject.forget_assigned();
  check_combinations(subject, findings);
  if (!config.code || !config.code->constructed) return;
  // An assigned field has one value in the constructor and another in the Trainer, and a rule does
  // not say which of the two would stop.
  for (const Config* state : {&config, config.code->constructed.get()}) {
    Subject in_state(*state, sources, judging, recognized, &config.code->assigned);
    Findings more(judging.release);
    check_values(in_state, more);
    more.doubting(kAssignedLater, [&] { check_combinations(in_state, more); });
    findings.add_new(more);
  }
}

void check_launch_config_alone(const Config& config, const Sources& sources, const Stack& stack,
                               Findings& findings) {
  check_launch_config(config.root, sources, stack, findings);
  check_launch_numbers(config.root, findings);
  const Value read = as_launcher_reads(config.root, stack);
  const FsdpRun run = framework_fsdp(read, FsdpReader::accelerate);
  check_fsdp2_run(run, nullptr, findings);
  check_fsdp2_recomputing(run, findings);
}

}  // namespace

Findings predict(const Config& config, const Sources& sources, const Judging& judging) {
  Findings findings(judging.release);
  if (config.code && config.code->guard == python::Guard::deliberate) return findings;
  switch (config.dialect) {
    case Dialect::arguments:
    case Dialect::fsdp:
      if (!may_mean_another_class(config, judging.stack))
        check_arguments(config, sources, judging, findings);
      break;
    case Dialect::accelerate:
      check_launch_config_alone(config, sources, judging.stack, findings);
      check_deepspeed_without_arguments(config, judging, findings);
      break;
    case Dialect::axolotl:
      check_axolotl_config(config.root, sources, findings);
      check_layers_of_model(config, framework_fsdp(config.root, FsdpReader::axolotl), findings);
      break;
    case Dialect::deepspeed: check_deepspeed_without_arguments(config, judging, findings); break;
    case Dialect::code: {
      const auto rules = config.code->use == Code::Use::trainer ? check_trainer : check_module;
      rules(Subject(config, sources, judging, nullptr), findings);
      break;
    }
    case Dialect::plain:
    case Dialect::foreign: break;
  }
  return findings;
}

}  // namespace trainargs
