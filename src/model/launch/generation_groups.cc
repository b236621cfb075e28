#include "model/launch/generation_groups.h"

#include "base/text.h"
#include "catalog/launch_tables.h"

namespace trainargs {
namespace {

std::string describe_batch(std::int64_t processes, std::int64_t each, std::int64_t steps) {
  return concat("a batch of ", std::to_string(processes * each * steps), " (",
                std::to_string(processes), processes == 1 ? " process" : " processes", " with ",
                std::to_string(each), processes == 1 ? "" : " each",
                steps > 1 ? concat(", over ", std::to_string(steps), " steps") : "", ")");
}

std::optional<GroupMisfit> evaluation_misfit(const GenerationCounts& counts) {
  const bool has_own = counts.num_generations_eval > 0;
  const std::int64_t group = has_own ? counts.num_generations_eval : counts.num_generations;
  const std::int64_t batch = counts.processes * counts.per_device_eval_batch;
  if (batch % group == 0) return std::nullopt;
  return GroupMisfit{
      has_own ? "num_generations_eval" : "num_generations",
      concat("in evaluation, ", describe_batch(counts.processes, counts.per_device_eval_batch, 1),
             " cannot hold groups of ", std::to_string(group))};
}

}  // namespace

std::optional<GroupMisfit> group_misfit(const GenerationCounts& counts, Release trl) {
  const std::int64_t step = counts.processes * counts.per_device_batch;
  if (!kGroupsAreChecked.contains(trl) || counts.num_generations == 0 || step == 0)
    return std::nullopt;
  if (counts.generation_batch_size % step != 0) {
    return GroupMisfit{"generation_batch_size",
                       concat("`generation_batch_size` ",
                              std::to_string(counts.generation_batch_size), " is no multiple of ",
                              describe_batch(counts.processes, counts.per_device_batch, 1))};
  }
  std::int64_t steps = kGroupsSpanAccumulation.contains(trl) ? counts.accumulation_steps : 1;
  if (counts.steps_per_generation > 0) steps = counts.steps_per_generation;
  if (counts.generation_batch_size > 0) steps = counts.generation_batch_size / step;
  if (step * steps % counts.num_generations != 0) {
    return GroupMisfit{"num_generations",
                       concat(describe_batch(counts.processes, counts.per_device_batch, steps),
                              " cannot hold groups of ", std::to_string(counts.num_generations))};
  }
  return kChecksEvaluationGroups.contains(trl) ? evaluation_misfit(counts) : std::nullopt;
}

}  // namespace trainargs
