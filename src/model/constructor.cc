#include "model/constructor.h"

#include <memory>
#include <mutex>

#include "base/text.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

struct Defaults {
  Settings settings;
  std::vector<Value> values;
};

std::unique_ptr<const Defaults> make_defaults(Release release) {
  auto defaults = std::make_unique<Defaults>();
  defaults->values.reserve(kFieldCount);
  for (const Field field : kAllFields) {
    Value value = parse_constant(era_of(field, release).default_json);
    if (std::optional<Value> spelled = canonical(field, value, release))
      value = std::move(*spelled);
    defaults->settings[field] = &defaults->values.emplace_back(std::move(value));
  }
  return defaults;
}

const Value* boolean(bool value) {
  static const Value kTrue(true);
  static const Value kFalse(false);
  return value ? &kTrue : &kFalse;
}

void derive_evaluation(Settings& s, Release release) {
  static const Value kLoss("loss");
  const std::string_view strategy = s[evaluation_field(release)]->text();
  if (behaves(release, Behaviour::evaluation_sets_do_eval) && !strategy.empty() &&
      strategy != "no" && s[Field::do_eval]->boolean()) {
    s[Field::do_eval] = boolean(true);
  }
  const Value& eval_steps = *s[Field::eval_steps];
  if ((behaves(release, Behaviour::eval_steps_always_follow_logging) && eval_steps.is_null()) ||
      (behaves(release, Behaviour::eval_steps_follow_logging) && strategy == "steps" &&
       (eval_steps.is_null() || eval_steps.number() == 0))) {
    s[Field::eval_steps] = s[Field::logging_steps];
  }
  const std::string_view scheduler = s[Field::lr_scheduler_type]->text();
  if (s[Field::metric_for_best_model]->is_null() &&
      (s[Field::load_best_model_at_end]->truthy() || scheduler == "reduce_lr_on_plateau" ||
       scheduler == "greedy")) {
    s[Field::metric_for_best_model] = &kLoss;
  }
  if (const std::string* metric = s[Field::metric_for_best_model]->string();
      metric && s[Field::greater_is_better]->is_null()) {
    const bool is_loss = behaves(release, Behaviour::any_loss_is_better_lower)
                             ? metric->ends_with("loss")
                             : among({"loss", "eval_loss"}, *metric);
    s[Field::greater_is_better] = boolean(!is_loss);
  }
}

void derive_compilation(Settings& s) {
  static const Value kInductor("inductor");
  if (!s[Field::torch_compile_mode]->is_null() || !s[Field::torch_compile_backend]->is_null()) {
    s[Field::torch_compile] = boolean(true);
  }
  if (s[Field::torch_compile]->truthy() && s[Field::torch_compile_backend]->is_null()) {
    s[Field::torch_compile_backend] = &kInductor;
  }
}

}  // namespace

const Settings& default_settings(Release release) {
  static std::array<std::once_flag, kReleaseCount> once;
  static std::array<std::unique_ptr<const Defaults>, kReleaseCount> made;
  // call_once is too slow to pass for each field of each file.
  thread_local std::array<const Settings*, kReleaseCount> seen{};
  const Settings*& settings = seen.at(release.index);
  if (settings) return *settings;
  std::call_once(once.at(release.index), [&] { made.at(release.index) = make_defaults(release); });
  settings = &made.at(release.index)->settings;
  return *settings;
}

Field evaluation_field(Release release) {
  return has(release, Field::eval_strategy) ? Field::eval_strategy : Field::evaluation_strategy;
}

void derive(Settings& s, Release release, bool on_one_device) {
  derive_evaluation(s, release);
  if (has(release, Field::torch_compile)) derive_compilation(s);
  if (s[Field::disable_tqdm]->is_null()) s[Field::disable_tqdm] = boolean(false);
  if (behaves(release, Behaviour::run_name_follows_output_dir) && s[Field::run_name]->is_null()) {
    s[Field::run_name] = s[Field::output_dir];
  }
  if (behaves(release, Behaviour::cpu_clears_pin_memory) && s[Field::use_cpu]->truthy()) {
    s[Field::dataloader_pin_memory] = boolean(false);
  }
  if (on_one_device && behaves(release, Behaviour::one_device_clears_token_averaging)) {
    s[Field::average_tokens_across_devices] = boolean(false);
  }
}

}  // namespace trainargs
