#include "rules/checkpoints/best_checkpoint.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

constexpr std::string_view kKey = "best_model_checkpoint";

double step_of(std::string_view checkpoint) {
  return parse_float(last_part(checkpoint, '-')).value_or(0);
}

/// The run saves by steps, and the named checkpoint falls between two saves.
bool was_never_saved(const Value& state, std::string_view best, std::string_view own) {
  const Value* interval = state.find("save_steps");
  const double steps = interval ? interval->number().value_or(0) : 0;
  return steps >= 1 && is_checkpoint_name(own) && std::fmod(step_of(own), steps) == 0 &&
         std::fmod(step_of(best), steps) != 0;
}

}  // namespace

bool is_checkpoint_name(std::string_view name) {
  return name.starts_with("checkpoint-") && all_digits(last_part(name, '-'));
}

void check_best_checkpoint(const Value& trainer_state, const CheckpointFolder& folder,
                           Findings& findings) {
  const Value* recorded = trainer_state.find(kKey);
  const std::vector<std::string_view> parts = split(recorded ? recorded->text() : "", "/\\");
  if (parts.empty() || folder.recorded_path_exists) return;
  const std::string_view best = parts.back();
  const bool in_place = parts.size() < 2 || parts[parts.size() - 2] == folder.run_name;
  const auto lesser = [&](std::string message) {
    findings.add(kNote, Rule::moved_best_checkpoint, kKey, recorded->span(), std::move(message))
        .with_help("it matters only if you resume from here: correct the path then");
  };
  if (std::ranges::find(folder.checkpoints, best) != folder.checkpoints.end()) {
    if (!in_place)
      lesser(concat(best, " is here, but not at the recorded path: the run was moved"));
    return;
  }
  const bool inside = is_checkpoint_name(folder.name);
  // A later checkpoint may have found a better one, and rotated this one out.
  if (inside && std::ranges::any_of(folder.checkpoints, [&](const std::string& other) {
        return step_of(other) > step_of(folder.name);
      })) {
    return;
  }
  const bool copied_alone =
      folder.checkpoints.empty() || (inside && folder.checkpoints.size() == 1 && !in_place);
  if (copied_alone && !was_never_saved(trainer_state, best, folder.name)) {
    lesser(concat("the best checkpoint, ", best,
                  ", is not here: this folder looks copied without it"));
    return;
  }
  findings
      .add(kCrash, Rule::missing_best_checkpoint, kKey, recorded->span(),
           concat("the best checkpoint is given as ", best, ", but this run has only ",
                  join(folder.checkpoints, ", ")))
      .with_help(
          "point it at a checkpoint that exists, or set it and `best_metric` to null, before you "
          "resume");
}

}  // namespace trainargs
