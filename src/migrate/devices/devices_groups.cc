#include <algorithm>
#include <numeric>

#include "migrate/devices/devices.h"

namespace trainargs {
namespace {

constexpr std::string_view kRoundSize = "generation_batch_size";
constexpr std::string_view kRoundSteps = "steps_per_generation";

std::int64_t written_count(const Draft& draft, std::string_view key) {
  const Entry* entry = find_entry(draft.own, key);
  return as_count(entry ? &entry->value : nullptr).value_or(0);
}

/// The output leaves out what is the default of its class.
std::int64_t count_or_default(const Draft& draft, std::string_view key) {
  if (find_entry(draft.own, key)) return written_count(draft, key);
  if (const Value* given = draft.config.root.find(key)) return as_count(given).value_or(0);
  if (!draft.target_class || !draft.target_class->stack().has(Library::trl)) return 0;
  const Value defaults = draft.target_class->defaults();
  return as_count(defaults.find(key)).value_or(0);
}

/// Advice to give each device the fewest samples with which all together have whole groups.
std::string advice(Field field, std::int64_t group, std::int64_t devices) {
  return concat("try `--set ", name_of(field), "=",
                std::to_string(group / std::gcd(group, devices)),
                "` if a device has the memory, or another number of devices");
}

}  // namespace

GenerationGroups::GenerationGroups(Draft& draft, const BatchSize& before)
    : draft_(draft),
      version_(draft.result.target_libraries.filled_from(draft.options.to)
                   .newest_of(Library::trl)
                   .value_or(newest(Library::trl))) {
  counts_.num_generations = count_or_default(draft, "num_generations");
  if (counts_.num_generations == 0) return;
  counts_.num_generations_eval = count_or_default(draft, "num_generations_eval");
  if (!among({"", "no"}, draft[evaluation_field(draft.target)].text()))
    counts_.per_device_eval_batch = as_count(&draft[Field::per_device_eval_batch_size]).value_or(0);
  counts_.generation_batch_size = written_count(draft, kRoundSize);
  if (counts_.generation_batch_size > 0) return;
  const std::int64_t steps = written_count(draft, kRoundSteps);
  // The steps that --set gives are meant for the new devices.
  if (find_entry(draft.options.set, kRoundSteps)) {
    counts_.steps_per_generation = steps;
  } else {
    counts_.generation_batch_size = before.per_device * before.devices * steps;
  }
}

std::optional<Obstacle> GenerationGroups::obstacle_to(const BatchSize& after) const {
  GenerationCounts counts = counts_;
  counts.processes = after.devices;
  counts.per_device_batch = after.per_device;
  counts.accumulation_steps = after.accumulation;
  std::optional<GroupMisfit> misfit = group_misfit(counts, version_);
  if (!misfit) return std::nullopt;
  Obstacle obstacle{misfit->key, {}, std::move(misfit->message), "try another number of devices"};
  counts.per_device_eval_batch = 0;
  if (!group_misfit(counts, version_)) {
    const bool has_own = counts.num_generations_eval > 0;
    obstacle.help =
        advice(Field::per_device_eval_batch_size,
               has_own ? counts.num_generations_eval : counts.num_generations, after.devices);
  } else if (counts.generation_batch_size == 0) {
    obstacle.help =
        advice(Field::per_device_train_batch_size, counts.num_generations, after.devices);
  }
  return obstacle;
}

void GenerationGroups::follow(const BatchSize& after) const {
  if (counts_.generation_batch_size == 0 || written_count(draft_, kRoundSteps) == 0) return;
  Value& written = std::ranges::find(draft_.own, kRoundSteps, &Entry::key)->value;
  const Value steps = counts_.generation_batch_size / (after.per_device * after.devices);
  if (steps == written || steps == Value(0)) return;
  written = steps;
  for (Change& change : draft_.result.changes) {
    if (!change.parent.empty() || change.key != kRoundSteps) continue;
    change.after = draft_.result.pool.keep(steps);
    if (change.before) change.action = Action::converted;
  }
}

}  // namespace trainargs
