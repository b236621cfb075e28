// Versions that install together, and fail on a run with certain settings.
#include "base/text.h"
#include "catalog/launch_tables.h"
#include "catalog/trainer_changes.h"
#include "model/launch/deepspeed_run.h"
#include "rules/rules.h"
#include "rules/versions.h"

namespace trainargs {
namespace {

/// Nothing unless a pin says that the library may be one of these.
std::optional<Prediction> pinned_to(const Subject& s, Library library, ReleaseSet refusing) {
  return is_stated(s.stack(), library) ? Versions(library, s.stack()).refusal(refusing)
                                       : std::nullopt;
}

void accumulation_without_sync(const Subject& s, Findings& findings) {
  constexpr Field kSteps = Field::gradient_accumulation_steps;
  if (!s.behaves(Behaviour::accumulates_without_sync_under_deepspeed) ||
      !(s[kSteps].number() > 1) ||
      (s.stack().possible(Library::accelerate) & kNoSyncReachesZero).empty()) {
    return;
  }
  const std::optional<Prediction> what = pinned_to(s, Library::deepspeed, kZeroRefusesNoSync);
  const std::optional<DeepSpeedRun> run = deepspeed_run(s, DeepSpeedLaunch::of(s.launch()));
  if (!what || !run || !(zero_stage(run->root) >= 2)) return;
  const bool may_be_spared =
      !(s.stack().possible(Library::accelerate) - kNoSyncReachesZero).empty();
  findings
      .add(what->doubted_if(may_be_spared, "a recent Accelerate spares it"), Rule::zero_conflict,
           name_of(kSteps), s.span(kSteps),
           concat("under ZeRO stage 2 or 3, this DeepSpeed refuses the way in which Transformers ",
                  s.release_name(), " accumulates gradients"))
      .with_related(run->named_at, "the DeepSpeed config")
      .with_help("pin `deepspeed<0.16`, or Transformers 4.47 or later");
}

void accumulation_that_differs(const Subject& s, Findings& findings) {
  constexpr Field kSteps = Field::gradient_accumulation_steps;
  if (!(s[kSteps].number() > 1) ||
      !(s.stack().possible(Library::deepspeed) - kZeroAccumulatesOtherwise).empty())
    return;
  const std::optional<DeepSpeedRun> run = deepspeed_run(s, DeepSpeedLaunch::of(s.launch()));
  if (!run || zero_stage(run->root) != 2) return;
  findings
      .add(kAdvice, Rule::zero_conflict, name_of(kSteps), s.span(kSteps),
           "with accumulation, DeepSpeed 0.17.6 takes other steps under ZeRO stage 2 than under "
           "stage 3, and than later versions")
      .with_help("expect other losses once you move to a later DeepSpeed");
}

void resuming_with_this_torch(const Subject& s, Findings& findings) {
  constexpr Field kResume = Field::resume_from_checkpoint;
  if (!s.is_on(kResume) || s.config().is_snapshot) return;
  const bool needs_new = kResuming.refuse_old_torch.contains(s.release());
  if (!needs_new && kResuming.allow_numpy_in_rng_state.contains(s.release())) return;
  const std::optional<Prediction> what = pinned_to(
      s, Library::torch,
      needs_new ? all_versions(Library::torch) - kTorchRestrictsLoading : kTorchRestrictsLoading);
  if (!what) return;
  findings
      .add(what->doubted("the checkpoint may hold only weights"), Rule::cannot_resume,
           name_of(kResume), s.span(kResume),
           concat("Transformers ", s.release_name(),
                  " cannot load a checkpoint's state with the pinned torch"))
      .with_help(concat("pin `torch", needs_new ? ">=" : "<", kResuming.restricting_torch, "`"));
}

}  // namespace

void check_run_clashes(const Subject& subject, Findings& findings) {
  accumulation_without_sync(subject, findings);
  accumulation_that_differs(subject, findings);
  resuming_with_this_torch(subject, findings);
}

}  // namespace trainargs
