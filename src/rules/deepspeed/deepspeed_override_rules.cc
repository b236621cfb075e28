// The arguments that a DeepSpeed config leaves without effect, or cannot go with.
#include <algorithm>
#include <array>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
#include "rules/deepspeed/deepspeed_rules.h"

namespace trainargs {
namespace {

/// Each scheduler of DeepSpeed that has the shape of one of the Trainer's.
constexpr std::array<FieldPair, 3> kSameSchedules{{{"WarmupLR", "constant_with_warmup"},
                                                   {"WarmupDecayLR", "linear"},
                                                   {"WarmupCosineLR", "cosine"}}};

/// Whether the argument asks for something that its default does not.
bool is_chosen(const DeepSpeedSubject& s, Field field) {
  return s.given(field) && *s.given(field) != *default_settings(s.arguments.release())[field];
}

void overridden(const DeepSpeedSubject& s, std::string_view path, const Span& place, Field field,
                std::string_view cause, std::string_view help) {
  s.report(kAdvice, Rule::deepspeed_overrides, path, place, field,
           concat("`", s.arguments.key(field), "` does nothing: ", cause))
      .with_help(std::string(help));
}

void scheduler_wins(const DeepSpeedSubject& s) {
  const Value* type = s.run.find("scheduler.type");
  if (!type || !type->string() || is_unknown(*type)) return;
  const auto same = std::ranges::find(kSameSchedules, type->text(), &FieldPair::field);
  const std::string_view shape = same == kSameSchedules.end() ? "" : same->other;
  const Value* wanted = s.given(Field::lr_scheduler_type);
  const std::string cause = concat("DeepSpeed's scheduler ", type->text(), " wins");
  constexpr std::string_view kHelp = "remove the `scheduler` block to use the Trainer's schedule";
  if (wanted && wanted->string() && (wanted->text().empty() || !shape.starts_with(wanted->text())))
    overridden(s, "scheduler", type->span(), Field::lr_scheduler_type, cause, kHelp);
  if (s.given(Field::lr_scheduler_kwargs) && s.given(Field::lr_scheduler_kwargs)->truthy())
    overridden(s, "scheduler", type->span(), Field::lr_scheduler_kwargs, cause, kHelp);
  const Value* parameters = s.run.find("scheduler.params");
  if (!parameters || !parameters->mapping() || parameters->find("warmup_num_steps")) return;
  for (const Field field : {Field::warmup_steps, Field::warmup_ratio}) {
    if (s.given(field) && s.given(field)->truthy())
      overridden(s, "scheduler", type->span(), field, cause, kHelp);
  }
}

bool is_plain_adam(std::string_view optim) {
  return optim.starts_with("adamw_") && !contains(optim, "bit") && !contains(optim, "bnb");
}

void optimizer_wins(const DeepSpeedSubject& s) {
  const Value* type = s.run.find("optimizer.type");
  if (!type || !type->string() || is_unknown(*type)) return;
  const std::string name = lower(type->text());
  const std::string_view optim = s.given(Field::optim) ? s.given(Field::optim)->text() : "";
  const bool by_switch = s.arguments.is_on(Field::adafactor) &&
                         s.behaves(DeepSpeedBehaviour::optimizer_refuses_adafactor_switch);
  if (by_switch ||
      (optim == "adafactor" && s.behaves(DeepSpeedBehaviour::optimizer_refuses_adafactor_choice))) {
    s.report(kStartCrash, Rule::deepspeed_mismatch, "optimizer", type->span(),
             by_switch ? Field::adafactor : Field::optim,
             "the Trainer refuses Adafactor beside an `optimizer` in the DeepSpeed config");
  } else if (!optim.empty() && optim != name &&
             !(is_plain_adam(optim) && name.starts_with("adam"))) {
    overridden(s, "optimizer", type->span(), Field::optim,
               concat("DeepSpeed's optimizer ", type->text(), " wins"),
               "remove the `optimizer` block to use the Trainer's optimizer");
  }
  if (!s.run.root.find("scheduler") && s.behaves(DeepSpeedBehaviour::optimizer_needs_scheduler)) {
    s.report(kStartCrash, Rule::deepspeed_mismatch, "scheduler", type->span(), std::nullopt,
             concat("Transformers ", s.arguments.release_name(),
                    " refuses a DeepSpeed config with `optimizer` and no `scheduler`"));
  }
}

/// DeepSpeed's optimizer has defaults of its own for what the block leaves out.
void optimizer_lacks_parameters(const DeepSpeedSubject& s) {
  const Value* parameters = s.run.find("optimizer.params");
  if (!parameters || !parameters->mapping()) return;
  for (const auto& [name, field] : {std::pair{"lr", Field::learning_rate},
                                    {"weight_decay", Field::weight_decay},
                                    {"eps", Field::adam_epsilon},
                                    {"betas", Field::adam_beta1},
                                    {"betas", Field::adam_beta2}}) {
    const bool is_scheduled =
        field == Field::learning_rate && s.run.find("scheduler.params.warmup_max_lr");
    if (parameters->find(name) || is_scheduled || !is_chosen(s, field)) continue;
    overridden(s, dotted("optimizer.params", name), parameters->span(), field,
               concat("DeepSpeed's optimizer has no `", name, "`"),
               concat("add \"", name, R"(": "auto" to its `params`)"));
  }
}

/// The device to which DeepSpeed is to offload the Trainer's optimizer, if it insists on its own
/// for that; else null.
const Value* forced_offload(const DeepSpeedSubject& s) {
  const Value* device = s.run.find("zero_optimization.offload_optimizer.device");
  const Value* forces = s.run.find("zero_force_ds_cpu_optimizer");
  const bool is_forced = device && among({"cpu", "nvme"}, device->text()) &&
                         !s.run.find("optimizer") && (!forces || forces->truthy());
  return is_forced ? device : nullptr;
}

void offload_replaces_optimizer(const DeepSpeedSubject& s) {
  const Value* device = forced_offload(s);
  const std::string_view optim = s.given(Field::optim) ? s.given(Field::optim)->text() : "";
  const bool has_cpu_version =
      is_plain_adam(optim) || contains(optim, "adagrad") || optim == "lion_32bit";
  if (!device || optim.empty() || has_cpu_version ||
      !s.behaves(DeepSpeedBehaviour::goes_through_accelerate)) {
    return;
  }
  overridden(s, "zero_optimization.offload_optimizer", device->span(), Field::optim,
             "to offload it, Accelerate swaps it for one of DeepSpeed's CPU optimizers",
             R"(to keep it, add "zero_force_ds_cpu_optimizer": false)");
}

void offload_refuses_optimizer(const DeepSpeedSubject& s) {
  const Value* device = forced_offload(s);
  const ReleaseSet refusing = versions_that(DeepSpeedBehaviour::offload_needs_own_optimizer);
  if (!device || s.behaves(DeepSpeedBehaviour::goes_through_accelerate) ||
      !s.arguments.stack().has(Library::transformers) ||
      !deepspeed_versions(s.arguments.stack()).refusal(refusing)) {
    return;
  }
  s.report(kStartCrash.doubted("the script may bring an optimizer of DeepSpeed's"),
           Rule::zero_conflict, "zero_optimization.offload_optimizer", device->span(), std::nullopt,
           concat(deepspeed_name(refusing), " refuses to offload the optimizer of Transformers ",
                  s.arguments.release_name()))
      .with_help(R"(add an `optimizer` block, or "zero_force_ds_cpu_optimizer": false)");
}

/// Under DeepSpeed the Trainer clips nothing itself.
void clipping_is_left_out(const DeepSpeedSubject& s) {
  const Value* norm = s.given(Field::max_grad_norm);
  if (s.run.giver == DeepSpeedRun::Giver::launcher_keys || s.run.root.find("gradient_clipping") ||
      !norm || !(norm->number() > 0)) {
    return;
  }
  const Release version = deepspeed_versions(s.arguments.stack()).expected.last();
  const std::string_view usual =
      era_of(*find_deepspeed_key("gradient_clipping"), version)->default_json;
  if (usual == float_text(*norm->number())) return;
  overridden(s, "gradient_clipping", s.run.root.span(), Field::max_grad_norm,
             "the DeepSpeed config has no `gradient_clipping`",
             R"(add "gradient_clipping": "auto")");
}

void evaluation_needs_stage3(const DeepSpeedSubject& s) {
  const std::optional<double> stage = zero_stage(s.run.root);
  const Field field = s.given(Field::do_predict) ? Field::do_predict : Field::do_eval;
  // Many scripts train without asking `do_train`, and their other arguments show it.
  const bool may_train =
      std::ranges::any_of(std::array{Field::learning_rate, Field::num_train_epochs,
                                     Field::max_steps, Field::per_device_train_batch_size},
                          [&](Field sign) { return s.arguments.written(sign) != nullptr; });
  if (!stage || *stage == 3 || may_train || !s.given(field) || !s.given(field)->truthy() ||
      !s.known(Field::do_train) || s.known(Field::do_train)->truthy()) {
    return;
  }
  s.report(kStartCrash.doubted("the script may train all the same"), Rule::zero_conflict,
           "zero_optimization.stage", s.run.find("zero_optimization")->span(), field,
           "the Trainer evaluates without training only in ZeRO stage 3")
      .with_help("use stage 3, or evaluate without DeepSpeed");
}

/// The fraction is 0.9 times the square of the model's width, which is whole for a few models.
void fractional_prefetch(const DeepSpeedSubject& s) {
  constexpr std::string_view kPath = "zero_optimization.stage3_prefetch_bucket_size";
  const Versions versions = deepspeed_versions(s.arguments.stack());
  const DeepSpeedKey& key = *find_deepspeed_key(kPath);
  const ReleaseSet refusing =
      versions_where(key, &DeepSpeedEra::checked) - versions_where(key, &DeepSpeedEra::coerced);
  const ReleaseSet releases = s.arguments.stack()[Library::transformers];
  const ReleaseSet filling = versions_that(DeepSpeedBehaviour::fills_fractional_prefetch);
  if (zero_stage(s.run.root) != 3 || !is_auto(s.run.find(kPath)) || releases.empty() ||
      !(releases - filling).empty() || !versions.are_stated || !versions.refusal(refusing)) {
    return;
  }
  s.report(kStartCrash.doubted("for a few models it is whole anyway"), Rule::deepspeed_mismatch,
           kPath, s.run.find(kPath)->span(), std::nullopt,
           concat("for most models Transformers ", s.arguments.release_name(),
                  " fills in a fraction for `stage3_prefetch_bucket_size`, which ",
                  deepspeed_name(refusing), " refuses"))
      .with_help("write a whole number");
}

}  // namespace

void check_deepspeed_overrides(const DeepSpeedSubject& subject) {
  for (const auto rule : {scheduler_wins, optimizer_wins, optimizer_lacks_parameters,
                          offload_replaces_optimizer, offload_refuses_optimizer,
                          clipping_is_left_out, evaluation_needs_stage3, fractional_prefetch}) {
    rule(subject);
  }
}

}  // namespace trainargs
