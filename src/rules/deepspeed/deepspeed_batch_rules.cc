// DeepSpeed's batch sizes against the Trainer's and the number of processes.
#include <algorithm>
#include <cmath>

#include "base/json_text.h"
#include "base/text.h"
#include "model/launch/processes.h"
#include "rules/deepspeed/deepspeed_rules.h"

namespace trainargs {
namespace {

constexpr Field kDeviceBatch = Field::per_device_train_batch_size;
constexpr Field kAccumulation = Field::gradient_accumulation_steps;

std::string whole_text(double number) {
  return number < kLargestExact ? std::to_string(static_cast<std::int64_t>(number))
                                : float_text(number);
}

void batch_equation(const DeepSpeedSubject& s) {
  constexpr std::string_view kPath = "train_batch_size";
  const Value* total = compared(s, kPath);
  const double size = deepspeed_number(total).value_or(0);  // text equals no number
  const std::optional<double> device = number_of(s, kDeviceBatch);
  const std::optional<double> steps = number_of(s, kAccumulation);
  if (!total || !(device > 0) || !(steps > 0)) return;
  std::optional<ProcessCount> processes = launched_processes(s.arguments.config());
  // A launcher that we do not see may start the script.
  if (processes && !processes->is_distributed) processes.reset();
  const double share = *device * *steps;
  if (processes ? size == share * static_cast<double>(processes->count)
                : size > 0 && std::fmod(size, share) == 0) {
    return;
  }
  const std::string factors = concat("a batch of ", whole_text(*device), " with ",
                                     whole_text(*steps), " accumulation steps");
  Finding& finding = s.report(
      crash_with(s, {kDeviceBatch, kAccumulation}), Rule::batch_equation, kPath, total->span(),
      kDeviceBatch,
      concat("DeepSpeed's `train_batch_size` is ", brief(*total), " but ", factors,
             processes
                 ? concat(" makes ", whole_text(share * static_cast<double>(processes->count)),
                          " for a process count of ", std::to_string(processes->count))
                 : " makes that for no process count"));
  if (processes) finding.with_related(processes->span, "the process count");
  offer_auto(s, *total, finding);
}

/// Before there was "auto", the Trainer put its batch size in, and refused a config that had one.
bool is_from_before_auto(const DeepSpeedSubject& s) {
  const auto is_left_open = [&](const FilledValue& value) {
    return is_auto(s.run.find(value.path));
  };
  return s.arguments.release() < find_filled_value("train_batch_size")->releases.first() &&
         std::ranges::none_of(kFilledValues, is_left_open);
}

/// Accelerate puts 1 for accumulation steps that a file leaves out.
void missing_batch_keys(const DeepSpeedSubject& s) {
  if (s.run.giver == DeepSpeedRun::Giver::launcher_keys || is_from_before_auto(s)) return;
  const Span file = s.run.root.span();
  const Value* total = s.run.find("train_batch_size");
  if (!total && !s.run.find("train_micro_batch_size_per_gpu")) {
    s.report(kStartCrash, Rule::batch_equation, "train_micro_batch_size_per_gpu", file,
             std::nullopt, "the DeepSpeed config gives no batch size")
        .with_help(R"(add "train_micro_batch_size_per_gpu": "auto")");
  }
  const std::optional<Prediction> crash =
      accelerate_refusal(s.arguments.stack(), DeepSpeedBehaviour::needs_device_batch);
  if (total && !s.run.find("train_micro_batch_size_per_gpu") && crash &&
      s.behaves(DeepSpeedBehaviour::goes_through_accelerate)) {
    s.report(crash->resting_on(RunLink::deepspeed), Rule::batch_equation,
             "train_micro_batch_size_per_gpu", file, std::nullopt,
             concat("Accelerate ",
                    describe(Library::accelerate,
                             versions_that(DeepSpeedBehaviour::needs_device_batch)),
                    " needs `train_micro_batch_size_per_gpu` in the DeepSpeed config"))
        .with_help(R"(add "train_micro_batch_size_per_gpu": "auto")");
  }
  if (s.run.root.find(name_of(kAccumulation)) || !(number_of(s, kAccumulation) > 1) ||
      !s.behaves(DeepSpeedBehaviour::goes_through_accelerate)) {
    return;
  }
  const bool fails = s.run.giver == DeepSpeedRun::Giver::launcher_file ||
                     (total && s.run.find("train_micro_batch_size_per_gpu"));
  s.report(fails ? kStartCrash : kAdvice,
           fails ? Rule::deepspeed_mismatch : Rule::deepspeed_overrides, name_of(kAccumulation),
           file, kAccumulation,
           concat("the DeepSpeed config lacks `gradient_accumulation_steps`, so DeepSpeed takes 1 "
                  "where the Trainer has ",
                  brief(*s.known(kAccumulation))))
      .with_help(R"(add "gradient_accumulation_steps": "auto")");
}

}  // namespace

void check_deepspeed_batch(const DeepSpeedSubject& subject) {
  batch_equation(subject);
  missing_batch_keys(subject);
}

}  // namespace trainargs
