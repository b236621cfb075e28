// Settings of a config that the checkpoint from which it resumes overrules, or does not fit.
#include <cmath>

#include "base/json_text.h"
#include "base/text.h"
#include "catalog/trainer_changes.h"
#include "rules/checkpoints/resuming.h"

namespace trainargs {
namespace {

struct Resumption {
  const Reading& config;
  const Checkpoint& checkpoint;
  ReleaseSet releases;
  Findings& findings;

  /// Whether the config sets the field to another number than `recorded`.
  [[nodiscard]] bool differs(Field field, const Value* recorded) const {
    return config.written(field) && config[field].number() && recorded && recorded->number() &&
           config[field] != *recorded;
  }
  Finding& report(const Prediction& what, Field field, std::string message) const {
    return findings.add(what, Rule::resume_mismatch, config.key(field), config.span(field),
                        std::move(message));
  }
  /// `overruling` are the releases that take the recorded value.
  void report_overruled(Field field, const Value& recorded, ReleaseSet overruling,
                        std::string help) const {
    report(kAdvice, field,
           concat("the checkpoint's `", name_of(field), "` of ", brief(recorded), " is used, not ",
                  brief(config[field]),
                  overruling == releases ? "" : concat(", by Transformers ", describe(overruling))))
        .with_help(std::move(help));
  }
  /// The Trainer finds its place in the data by counting steps of the new size.
  void report_lost_place(const Prediction& what, Field field, const Value& recorded) const {
    if (config.is_on(Field::ignore_data_skip)) return;
    report(what, field,
           concat("`", name_of(field), "` was ", brief(recorded), " in the checkpoint: with ",
                  brief(config[field]), " the run goes on at another place in the data"))
        .with_help("the place is kept only if an update has as many samples as before");
  }
};

void batch_size(const Resumption& run) {
  constexpr Field kBatch = Field::per_device_train_batch_size;
  const Value* of_process = run.checkpoint.state.find("train_batch_size");
  const Value* saved = run.checkpoint.saved(kBatch);
  const Value* recorded = saved ? saved : of_process;
  if (!run.differs(kBatch, recorded) || run.config.is_on(Field::auto_find_batch_size)) return;
  const double wanted = *run.config[kBatch].number();
  const ReleaseSet overruling = run.releases & kResuming.take_batch_size_from_state;
  if (of_process && of_process->number() && !overruling.empty()) {
    if (*of_process == run.config[kBatch]) return;  // the state has been edited to fit
    // The state counts all GPUs of one process, so a multiple may be the same batch.
    if (!saved && std::fmod(*recorded->number(), wanted) == 0) {
      run.report(kNote, kBatch,
                 concat("the checkpoint's batch of ", brief(*recorded),
                        " is used, which is this size only if one process drives several GPUs"));
      return;
    }
    run.report_overruled(kBatch, *recorded, overruling,
                         "to change it, edit `train_batch_size` in its trainer_state.json");
  } else {
    run.report_lost_place(kNote, kBatch, *recorded);
  }
}

void accumulation(const Resumption& run) {
  constexpr Field kSteps = Field::gradient_accumulation_steps;
  const Value* saved = run.checkpoint.saved(kSteps);
  // Only a note: people change it to make up for another number of devices.
  if (run.differs(kSteps, saved)) run.report_lost_place(kNote, kSteps, *saved);
}

void intervals(const Resumption& run) {
  const ReleaseSet overruling = run.releases & kResuming.take_intervals_from_state;
  for (const auto& [field, strategy] : {std::pair{Field::logging_steps, Field::logging_strategy},
                                        {Field::eval_steps, Field::eval_strategy},
                                        {Field::save_steps, Field::save_strategy}}) {
    const Value* recorded = run.checkpoint.state.find(name_of(field));
    // The state holds a ratio as the steps that it came to.
    if (overruling.empty() || !run.differs(field, recorded) || run.config[field].number() < 1 ||
        run.config[strategy].text() != "steps") {
      continue;
    }
    run.report_overruled(
        field, *recorded, overruling,
        concat("to change it, edit `", name_of(field), "` in its trainer_state.json"));
  }
}

/// torch restores these with the optimizer's and the schedule's state.
void optimizer_settings(const Resumption& run) {
  if (!run.checkpoint.has_file_like("optimizer.pt") ||
      !run.checkpoint.has_file_like("scheduler.pt"))
    return;
  for (const Field field : {Field::learning_rate, Field::weight_decay, Field::adam_beta1,
                            Field::adam_beta2, Field::adam_epsilon}) {
    const Value* saved = run.checkpoint.saved(field);
    if (!run.differs(field, saved)) continue;
    run.report_overruled(field, *saved, run.releases,
                         "it is restored from optimizer.pt; to change it, start a new run from the "
                         "checkpoint's weights");
  }
}

void finished(const Resumption& run) {
  const Value* done = run.checkpoint.state.find("global_step");
  const std::optional<double> most = run.config[Field::max_steps].number();
  if (!done || !done->number() || !(most > 0) || most > done->number()) return;
  run.report(kAdvice, Field::max_steps,
             concat("the checkpoint is at step ", brief(*done), ", so `max_steps` (",
                    brief(run.config[Field::max_steps]), ") leaves nothing to train"))
      .with_help("it counts from the start of the first run");
}

}  // namespace

void check_resume_mismatch(const Reading& config, const Checkpoint& checkpoint, ReleaseSet releases,
                           Findings& findings) {
  for (const auto rule : {batch_size, accumulation, intervals, optimizer_settings, finished})
    rule({config, checkpoint, releases, findings});
}

}  // namespace trainargs
