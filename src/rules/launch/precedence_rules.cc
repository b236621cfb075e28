// Settings that lose to another place of the same launch.
#include "base/json_text.h"
#include "base/text.h"
#include "catalog/launch_tables.h"
#include "model/launch/final_fsdp.h"
#include "model/launch/processes.h"
#include "rules/launch/launch_rules.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

void flags_lose_to_config(const Subject& s, const AccelerateLaunch& launch, Findings& findings) {
  for (const auto& [flag, winner] : launch.idle_flags) {
    findings
        .add(kAdvice, Rule::overridden_setting, flag.key, flag.key_span,
             concat("in ", name_launchers(s.stack().possible(Library::accelerate)),
                    " the launch config wins over `--", flag.key, "`"))
        .with_related(winner, "the value that counts")
        .with_help(concat("change the file; the flag wins from Accelerate ",
                          info(Library::accelerate, kFlagsBeatConfigBlocks.first()).first));
  }
}

void flag_drops_sharding(const Subject& s, const AccelerateLaunch& launch, Findings& findings) {
  const LinkedFile* file = s.config().linked(Link::launch_config);
  const Value* stated = file ? file->root.find("distributed_type") : nullptr;
  if (!stated || !among({"FSDP", "DEEPSPEED"}, stated->text()) || *stated == *launch.mode()) return;
  findings
      .add(kAdvice, Rule::overridden_setting, "distributed_type", launch.mode()->span(),
           concat("this flag switches off the launch config's ", stated->text()))
      .with_related(stated->span(), "the mode that loses")
      .with_help("remove the flag: the launch config starts several processes by itself");
}

void trainer_ignores_launcher(const Subject& s, const AccelerateLaunch& launch,
                              Findings& findings) {
  const bool shards = (launch.is_in_mode("FSDP") && !s.is_on(Field::fsdp)) ||
                      (launch.is_in_mode("DEEPSPEED") && !s.is_on(Field::deepspeed));
  const ReleaseSet releases = s.stack()[Library::transformers];
  if (!shards || releases.empty() || !(releases & kTrainerObeysLauncher).empty()) return;
  findings
      .add(kAdvice, Rule::overridden_setting, "distributed_type", s.config().command->span,
           concat("the Trainer of Transformers ", s.release_name(), " ignores the launcher's ",
                  launch.mode()->text()))
      .with_related(launch.mode()->span(), "the launcher's choice")
      .with_help(concat("give the Trainer `--", lower(launch.mode()->text()), "`, or use ",
                        name_of(kTrainerObeysLauncher.first()), " or later"));
}

void precision_of_trainer_wins(const Subject& s, const AccelerateLaunch& launch,
                               Findings& findings) {
  const Value* precision = launch.root.find("mixed_precision");
  // Under DeepSpeed the two are compared, which is another rule's matter.
  if (!precision || launch.is_in_mode("DEEPSPEED") ||
      (s.is_on(Field::fp16) && s.is_on(Field::bf16)))
    return;
  for (const Field field : {Field::fp16, Field::bf16}) {
    const std::string asked = lower(precision->text());
    if (!s.is_on(field) || !s.written(field) || !among({"fp16", "bf16", "fp8"}, asked) ||
        asked == name_of(field)) {
      continue;
    }
    findings
        .add(kAdvice, Rule::overridden_setting, name_of(field), s.written(field)->key_span,
             concat("`", name_of(field), "` wins over the launcher's ", asked))
        .with_related(precision->span(), "the launcher's precision")
        .with_help("make the two agree");
  }
}

void accumulation_needs_deepspeed(const Subject& s, const AccelerateLaunch& launch,
                                  Findings& findings) {
  const Value* block = launch.root.find("deepspeed_config");
  const Entry* steps = block && block->mapping()
                           ? find_entry(*block->mapping(), "gradient_accumulation_steps")
                           : nullptr;
  const Value& counted = s[Field::gradient_accumulation_steps];
  if (!steps || steps->key_span.source != 0 || !steps->value.integer() || !counted.integer() ||
      steps->value == counted || !launch.mode() || launch.is_in_mode("DEEPSPEED")) {
    return;
  }
  findings
      .add(kAdvice, Rule::overridden_setting, steps->key, steps->key_span,
           concat("the launcher's `--gradient_accumulation_steps` is only for DeepSpeed, and "
                  "the Trainer's ",
                  brief(counted), " counts"))
      .with_related(s.span(Field::gradient_accumulation_steps), "the value that counts")
      .with_help("put the flag after the script");
}

void fsdp_config_unread(const Subject& s, const AccelerateLaunch& launch, Findings& findings) {
  const FsdpBlock* block = s.fsdp_block();
  if (!block || !s.knows(Field::fsdp) || s.is_on(Field::fsdp) || !s.written(Field::fsdp_config))
    return;
  std::vector<std::string> unread;
  for (const Entry& entry : *block->entries) {
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    if (key && !acts_without_fsdp(*key, s)) unread.push_back(concat("`", entry.key, "`"));
  }
  if (unread.empty()) return;
  findings
      .add(kAdvice, Rule::fsdp_not_enabled, "fsdp_config", s.written(Field::fsdp_config)->key_span,
           concat("without `fsdp`, the Trainer of Transformers ", s.release_name(),
                  " does not read ", join(unread, ", "), " from `fsdp_config`"))
      .with_related(launch.mode()->span(), "the launcher's FSDP, whose settings count")
      .with_help("move the settings into the launch config, or add `--fsdp`");
}

void fsdp_of_trainer_wins(const Subject& s, const FsdpRun& launcher, const FsdpRun& ended,
                          Findings& findings) {
  std::vector<std::string> names;
  std::vector<RelatedPlace> places;
  for (const FsdpKey key : kAllFsdpKeys) {
    const Entry* lost = launcher.origin(key);
    if (!lost || lost == ended.origin(key) || launcher[key] == ended[key] ||
        holds_unknown(lost->value) || (!launcher.uses(key) && !is_wrap_criterion(key)) ||
        !ended.uses(key)) {
      continue;
    }
    if (ended.origin(key) && holds_unknown(ended.origin(key)->value)) continue;
    names.push_back(concat("`", lost->key, "`"));
    places.push_back({lost->value.span(), concat("the run has ", brief(ended[key]), " instead")});
  }
  const Entry* blamed = s.written(s.is_on(Field::fsdp) ? Field::fsdp : Field::fsdp_config);
  if (names.empty() || !blamed) return;
  findings
      .add(kAdvice, Rule::overridden_setting, blamed->key, blamed->key_span,
           concat("with `", blamed->key, "`, the Trainer of Transformers ", s.release_name(),
                  " overrides the launcher's ", join(names, ", ")))
      .with_help("set FSDP in one place; the Trainer's defaults count too")
      .related = std::move(places);
}

void strategy_of_launcher_wins(const Subject& s, const FsdpRun& ended, Findings& findings) {
  constexpr FsdpKey kStrategy = FsdpKey::sharding_strategy;
  if (!s.is_on(Field::fsdp) || !s.fsdp_block() || !s.written(Field::fsdp)) return;
  const FsdpRun& trainer = s.fsdp_block()->run;
  const bool is_stated = trainer.origin(kStrategy) || !strategy_words(s[Field::fsdp]).empty();
  const Entry* winner = ended.origin(kStrategy);
  if (!is_stated || trainer[kStrategy] == ended[kStrategy] ||
      (winner && holds_unknown(winner->value)))
    return;
  findings
      .add(kAdvice, Rule::overridden_setting, "fsdp", s.span(Field::fsdp),
           concat("the launcher's ", ended[kStrategy].text(), " wins over ",
                  trainer[kStrategy].text(), " in Transformers ", s.release_name()))
      .with_related(winner ? winner->value.span() : s.launch()->mode()->span(),
                    "the launcher's FSDP")
      .with_help("set the strategy in the launch config");
}

void fsdp_in_one_process(const Subject& s, Findings& findings) {
  const std::optional<ProcessCount> processes = launched_processes(s.config());
  const bool is_single = processes && !processes->is_distributed;
  const bool is_plain = s.config().command->launcher.is_plain_python();
  if (!s.is_on(Field::fsdp) || !s.written(Field::fsdp) || !(is_single || is_plain)) return;
  if (!s.knows_fsdp_config() || (s.fsdp_block() && s.fsdp_block()->run[FsdpKey::xla].truthy()))
    return;
  // A script may start its own processes, and Accelerate has a default config that we do not see.
  const bool is_sure = is_single && s.launch()->mode();
  findings
      .add(kCrash.doubted_if(!is_sure, "something that trainargs does not see may start more"),
           Rule::fsdp_not_enabled, "fsdp", s.written(Field::fsdp)->key_span,
           "FSDP needs a distributed launch, and this is one plain process")
      .with_related(is_single ? processes->span : s.config().command->span, "what says so")
      .with_help("start the script with `torchrun`, or with a launch config for several GPUs");
}

void deepspeed_ignores_devices(const Subject& s, Findings& findings) {
  const LauncherCall& call = s.config().command->launcher;
  const Flag* count = given_flag(call, "num_gpus");
  if (call.program != Launcher::deepspeed || !count || !call.gpus || !call.gpus->skips_devices)
    return;
  findings
      .add(kAdvice, Rule::overridden_setting, "num_gpus", count->name_span,
           concat("with `--", count->name,
                  "`, `deepspeed` ignores CUDA_VISIBLE_DEVICES and takes the first GPUs"))
      .with_related(call.gpus->span, "the GPUs that are meant")
      .with_help("name them with `--include localhost:...` in place of both");
}

}  // namespace

void check_precedence(const Subject& subject, Findings& findings) {
  if (!subject.config().command) return;
  fsdp_in_one_process(subject, findings);
  deepspeed_ignores_devices(subject, findings);
  if (!subject.launch()) return;
  const AccelerateLaunch& launch = *subject.launch();
  for (const auto rule : {flags_lose_to_config, flag_drops_sharding, trainer_ignores_launcher,
                          precision_of_trainer_wins, accumulation_needs_deepspeed})
    rule(subject, launch, findings);
  const std::optional<FsdpRun> launcher = launcher_fsdp(launch);
  const std::optional<FsdpRun>& ended = subject.fsdp();
  if (!launcher || !ended) return;
  fsdp_config_unread(subject, launch, findings);
  if (!subject.knows_fsdp_config()) return;
  fsdp_of_trainer_wins(subject, *launcher, *ended, findings);
  if (!launch.is_partial) strategy_of_launcher_wins(subject, *ended, findings);
}

}  // namespace trainargs
