// The settings of one DeepSpeed config against each other.
#include <algorithm>
#include <cmath>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
#include "rules/deepspeed/deepspeed_rules.h"

namespace trainargs {
namespace {

bool is_true(const Value* value) { return value && value->boolean() && *value->boolean(); }

void two_precisions(const DeepSpeedBlock& block, Findings& findings) {
  const Value* bf16 = block.root.find_path("bf16.enabled");
  const Value* fp16 = block.root.find_path("fp16.enabled");
  if (!is_true(bf16) || !is_true(fp16)) return;
  findings
      .add(block.unless_mended(), Rule::conflicting_precision, block.key("bf16.enabled"),
           bf16->span(), "DeepSpeed refuses `bf16` and `fp16` both enabled")
      .with_related(fp16->span(), "the other precision")
      .with_help("turn one of them off");
}

/// With a Trainer, its own numbers and its processes say more.
void batch_of_no_process_count(const DeepSpeedBlock& block, Findings& findings) {
  const Value* total = block.root.find("train_batch_size");
  const double device =
      deepspeed_number(block.root.find("train_micro_batch_size_per_gpu")).value_or(1);
  const double steps = deepspeed_number(block.root.find("gradient_accumulation_steps")).value_or(1);
  const std::optional<double> size = deepspeed_number(total);
  if (block.is_for_trainer || !size || device * steps <= 0 || std::fmod(*size, device * steps) == 0)
    return;
  findings
      .add(kAdvice, Rule::batch_equation, block.key("train_batch_size"), total->span(),
           concat("no number of processes gives a `train_batch_size` of ", brief(*total)))
      .with_help(
          "it must be a multiple of `train_micro_batch_size_per_gpu` times "
          "`gradient_accumulation_steps`");
}

void offload_against_stage(const DeepSpeedBlock& block, Findings& findings) {
  const std::optional<double> stage = zero_stage(block.root);
  if (!stage || *stage >= 3) return;
  for (const auto& [path, least, words] :
       {std::tuple{"zero_optimization.offload_param.device", 3, "parameters only in ZeRO stage 3"},
        {"zero_optimization.offload_optimizer.device", 1,
         "the optimizer only from ZeRO stage 1"}}) {
    const Value* device = block.root.find_path(path);
    if (!device || *stage >= least || !among({"cpu", "nvme"}, device->text())) continue;
    findings
        .add(kAdvice, Rule::zero_conflict, block.key(path), device->span(),
             concat("DeepSpeed offloads ", words, ", so this does nothing"))
        .with_help("raise the stage, or remove the block");
  }
  constexpr std::string_view kRatio = "zero_optimization.offload_optimizer.ratio";
  const Value* ratio = block.root.find_path(kRatio);
  const std::optional<Prediction> crash =
      block.versions.refusal(versions_that(DeepSpeedBehaviour::partial_offload_needs_stage3) |
                             (block.versions.possible - find_deepspeed_key(kRatio)->versions));
  if (crash && deepspeed_number(ratio).value_or(1) < 1) {
    findings.add(*crash, Rule::zero_conflict, block.key(kRatio), ratio->span(),
                 "DeepSpeed offloads a part of the optimizer only in ZeRO stage 3");
  }
}

void unknown_type(const DeepSpeedBlock& block, std::string_view kind, const Value& type,
                  std::span<const std::string_view> names, const Prediction& crash,
                  Findings& findings) {
  const std::string_view meant = nearest(type.text(), names);
  findings
      .add(block.unless_mended(crash).of_value(), Rule::invalid_choice,
           block.key(dotted(kind, "type")), type.span(),
           concat("neither DeepSpeed nor torch has the ", kind, " ", brief(type)))
      .with_help(meant.empty() ? concat("remove the block to use the Trainer's ", kind)
                               : concat("did you mean \"", meant, "\"?"));
}

void optimizer_block(const DeepSpeedBlock& block, Findings& findings) {
  constexpr std::string_view kClipping = "optimizer.params.max_grad_norm";
  if (const Value* clipping = block.root.find_path(kClipping)) {
    findings
        .add(block.unless_mended(), Rule::unknown_key, block.key(kClipping), clipping->span(),
             "DeepSpeed refuses `max_grad_norm` as a parameter of the optimizer")
        .with_help("use `gradient_clipping` at the top level");
  }
  const Value* type = block.root.find_path("optimizer.type");
  if (!type || !type->string() || is_unknown(*type) || is_auto(type) ||
      among(kTorchOptimizers, type->text()) || !block.is_for_trainer) {
    return;
  }
  ReleaseSet lacking;
  for (const DeepSpeedEra& era : find_deepspeed_key("optimizer.type")->eras) {
    if (!among(era.choices, lower(type->text()))) lacking = lacking | era.versions;
  }
  if (const std::optional<Prediction> crash = block.versions.refusal(lacking))
    unknown_type(block, "optimizer", *type, kTorchOptimizers, *crash, findings);
}

/// The parameters go to the scheduler's constructor as they are.
void scheduler_parameters(const DeepSpeedBlock& block, const DeepSpeedKey& scheduler,
                          const Value& type, const Mapping& given, Findings& findings) {
  std::vector<std::string_view> names;
  for (const DeepSpeedKey* parameter : keys_inside(scheduler.path, kDeepSpeedSchedulers)) {
    names.push_back(last_part(parameter->path, '.'));
    const std::optional<Prediction> crash =
        block.versions.refusal(versions_where(*parameter, &DeepSpeedEra::required) |
                               (block.versions.possible - scheduler.versions));
    if (!crash || find_entry(given, names.back()) || !block.is_for_trainer) continue;
    findings.add(crash->resting_on(RunLink::deepspeed), Rule::deepspeed_mismatch,
                 block.key("scheduler.params"), type.span(),
                 concat(scheduler.path, " needs the parameter `", names.back(), "`"));
  }
  for (const Entry& entry : given) {
    const DeepSpeedKey* known =
        find_deepspeed_key(dotted(scheduler.path, entry.key), kDeepSpeedSchedulers);
    const std::optional<Prediction> crash =
        block.versions.refusal(block.versions.possible - (known ? known->versions : ReleaseSet()));
    if (!crash) continue;
    findings
        .add(block.unless_mended(*crash), Rule::unknown_key,
             block.key(dotted("scheduler.params", entry.key)), entry.key_span,
             concat(scheduler.path, " refuses the parameter `", entry.key, "`"))
        .with_help(known ? concat("it is one in ", deepspeed_name(known->versions))
                         : concat("it takes ", join(names, ", ")));
  }
}

void scheduler_block(const DeepSpeedBlock& block, Findings& findings) {
  const Value* type = block.root.find_path("scheduler.type");
  if (!type || !type->string() || is_unknown(*type) || is_auto(type) ||
      among(kTorchSchedulers, type->text())) {
    return;
  }
  const DeepSpeedKey* scheduler = find_deepspeed_key(type->text(), kDeepSpeedSchedulers);
  if (!scheduler || (scheduler->versions & block.versions.possible).empty()) {
    std::vector<std::string_view> names;
    for (const DeepSpeedKey* known : keys_inside("", kDeepSpeedSchedulers)) {
      if (known != scheduler) names.push_back(known->path);
    }
    return unknown_type(block, "scheduler", *type, names, kCrash, findings);
  }
  const Value* parameters = block.root.find_path("scheduler.params");
  if (parameters && parameters->mapping())
    scheduler_parameters(block, *scheduler, *type, *parameters->mapping(), findings);
}

}  // namespace

void check_deepspeed_blocks(const DeepSpeedBlock& block, Findings& findings) {
  for (const auto rule : {two_precisions, batch_of_no_process_count, offload_against_stage,
                          optimizer_block, scheduler_block}) {
    rule(block, findings);
  }
}

}  // namespace trainargs
