// Finds the DeepSpeed config of a run, a launch config or a file, and has the rules judge it.
#include "rules/deepspeed/deepspeed_rules.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/launch_tables.h"
#include "rules/rules.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

constexpr std::string_view kParent = "deepspeed";

void check_whole_config(const DeepSpeedBlock& block, Findings& findings) {
  check_deepspeed_keys(block, findings);
  check_deepspeed_blocks(block, findings);
}

/// DeepSpeed itself takes "auto" for a default, so only a file that shows its reader is judged.
void check_alone(const Config& config, const Value& root, std::string_view parent,
                 const Judging& judging, Findings& findings) {
  const DeepSpeedBlock block{root, parent, deepspeed_versions(judging.stack), false, config};
  check_whole_config(block, findings);
  if (is_auto(root.find("train_micro_batch_size_per_gpu")))
    check_unfilled_values(block, judging.release, findings);
}

/// The project uses TRL, or the command takes a recipe as TRL's parser does.
bool may_be_for_trl(const Config& command, const Stack& stack) {
  return stack.names(Library::trl) ||
         std::ranges::any_of(command.entries(),
                             [](const Entry& entry) { return entry.key_span.source != 0; });
}

/// These releases give Accelerate no accumulation steps, so it reads the launcher's as a number.
void accumulation_as_auto(const DeepSpeedLaunch& launch, const Subject& subject,
                          Findings& findings) {
  const Value* steps = launch.setting("gradient_accumulation_steps");
  if (!is_auto(steps) || !versions_that(DeepSpeedBehaviour::takes_accumulation_from_environment)
                              .contains(subject.release())) {
    return;
  }
  findings
      .add(kCrash, Rule::invalid_launch_config, "deepspeed_config.gradient_accumulation_steps",
           steps->span(),
           concat("with Transformers ", subject.release_name(),
                  ", Accelerate stops at a `gradient_accumulation_steps` of \"auto\""))
      .with_help("leave it out, and the Trainer's argument counts");
}

/// Such a trainer of TRL never comes to the step that compares DeepSpeed's config with its own.
bool trains_in_own_loop(const Subject& subject) {
  for (const std::string_view mark : {"total_episodes", "num_ppo_epochs", "num_mini_batches",
                                      "local_rollout_forward_batch_size", "rloo_k"}) {
    if (subject.config().root.find(mark)) return true;
  }
  const Recognized* found = subject.recognized();
  if (!found) return false;
  const std::string_view name = found->subclass.info().name;
  return among({"PPOConfig", "PPOv2Config"}, name) ||
         (name == "RLOOConfig" &&
          !(subject.stack().possible(Library::trl) & kRlooHasOwnLoop).empty());
}

void needs_zero(const DeepSpeedSubject& s) {
  if (s.run.giver == DeepSpeedRun::Giver::launcher_keys || s.run.root.find("zero_optimization") ||
      !s.behaves(DeepSpeedBehaviour::goes_through_accelerate)) {
    return;
  }
  s.report(kStartCrash, Rule::deepspeed_mismatch, "", s.run.root.span(), std::nullopt,
           concat("Transformers ", s.arguments.release_name(),
                  " refuses a DeepSpeed config without `zero_optimization`"))
      .with_help(R"(to shard nothing, add "zero_optimization": {"stage": 0})");
}

}  // namespace

Versions deepspeed_versions(const Stack& stack) {
  constexpr Library kLibrary = Library::deepspeed;
  if (is_stated(stack, kLibrary)) return {kLibrary, stack};
  const Stack others = Stack(stack).set(kLibrary, {}).filled_from(Stack::of(kLatest));
  return {kLibrary, others.possible(kLibrary), false};
}

const Value* DeepSpeedSubject::known(Field field) const {
  const Recognized* recognized = arguments.recognized();
  const bool has_other_default = !arguments.written(field) && recognized &&
                                 recognized->subclass.may_set_default(name_of(field));
  return arguments.knows(field) && !has_other_default ? &arguments[field] : nullptr;
}

const Value* DeepSpeedSubject::given(Field field) const {
  return arguments.written(field) ? known(field) : nullptr;
}

bool DeepSpeedSubject::is_doubtful(Field field) const {
  if (arguments.written(field)) return false;
  const Config& config = arguments.config();
  const Recognized* recognized = arguments.recognized();
  if (recognized && info(recognized->subclass.info().library).is_framework) return false;
  // A recipe's script often takes flags too. A config inside the recipe is meant for it as it is.
  if (!config.command) return !config.code && run.root.span().source != 0;
  return config.class_name.empty() && may_be_for_trl(config, arguments.stack()) &&
         std::ranges::any_of(info(Library::trl).classes, [&](const ClassInfo& known) {
           return Subclass(known, arguments.stack()).may_set_default(name_of(field));
         });
}

Finding& DeepSpeedSubject::report(const Prediction& what, Rule rule, std::string_view path,
                                  const Span& place, std::optional<Field> field,
                                  std::string message) const {
  const Span argument = field ? arguments.span(*field) : Span();
  const std::string key = path.empty() ? std::string(kParent) : dotted(kParent, path);
  if (place.known && place.source == 0) {
    return findings_.add(what, rule, key, place, std::move(message))
        .with_related(argument, "the Trainer's argument");
  }
  // Many runs share one DeepSpeed file, so the finding stands with the run.
  return findings_
      .add(what, rule, key, argument.known ? argument : run.named_at, std::move(message))
      .with_related(place, "DeepSpeed's side");
}

void check_deepspeed(const Subject& subject, Findings& findings) {
  const Config& config = subject.config();
  const std::optional<DeepSpeedLaunch> launch = DeepSpeedLaunch::of(subject.launch());
  if (launch &&
      versions_that(DeepSpeedBehaviour::goes_through_accelerate).contains(subject.release())) {
    const Entry* own =
        subject.is_on(Field::deepspeed) ? subject.written(Field::deepspeed) : nullptr;
    const Value* file = own ? &own->value : launch->setting("deepspeed_config_file");
    if (file)
      check_keys_beside_deepspeed_file(config, *launch, file->span(), subject.stack(), findings);
  }
  if (launch && !subject.is_on(Field::deepspeed)) {
    check_deepspeed_launch_values(*launch, subject.stack(), findings);
    accumulation_as_auto(*launch, subject, findings);
  }
  const std::optional<DeepSpeedRun> run = deepspeed_run(subject, launch);
  if (!run) return;
  const DeepSpeedBlock block{run->root, kParent, deepspeed_versions(subject.stack()), true, config};
  const DeepSpeedSubject both(subject, *run, launch ? &*launch : nullptr, findings);
  if (run->giver != DeepSpeedRun::Giver::launcher_keys) check_whole_config(block, findings);
  // The tuner gives the Trainer other configs than this one.
  if (config.command && given_flag(config.command->launcher, "autotuning")) return;
  if (trains_in_own_loop(subject)) return;
  if (both.behaves(DeepSpeedBehaviour::goes_through_accelerate))
    check_unfilled_values(block, subject.release(), findings);
  needs_zero(both);
  check_deepspeed_matches(both);
  check_deepspeed_batch(both);
  check_deepspeed_overrides(both);
}

void check_deepspeed_without_arguments(const Config& config, const Judging& judging,
                                       Findings& findings) {
  if (config.dialect == Dialect::deepspeed)
    return check_alone(config, config.root, "", judging, findings);
  const std::optional<DeepSpeedLaunch> launch = DeepSpeedLaunch::of(config);
  if (const Value* name = launch ? launch->setting("deepspeed_config_file") : nullptr)
    check_keys_beside_deepspeed_file(config, *launch, name->span(), judging.stack, findings);
  if (launch) check_deepspeed_launch_values(*launch, judging.stack, findings);
  if (const LinkedFile* file = config.linked(Link::launcher_deepspeed_config))
    check_alone(config, file->root, kParent, judging, findings);
}

}  // namespace trainargs
