#include "migrate/devices/devices.h"

#include <algorithm>
#include <utility>
#include <variant>
#include <vector>

namespace trainargs {
namespace {

constexpr Field kAccumulation = Field::gradient_accumulation_steps;

std::string counted(std::int64_t count, std::string_view noun) {
  return count_of(static_cast<std::size_t>(count), noun);
}

Field size_field(const Draft& draft) {
  return draft[Field::per_gpu_train_batch_size].truthy() ? Field::per_gpu_train_batch_size
                                                         : Field::per_device_train_batch_size;
}

bool is_pinned(const Draft& draft, Field field) {
  return draft.slots[field].fixed || draft.slots[field].dropped;
}

/// The run's batch, in the unit of the target: TRL once counted prompts, and now completions.
std::optional<BatchSize> source_batch(const Draft& draft) {
  std::optional<BatchSize> batch = batch_size_of(draft.config, devices_of(draft.config));
  const Field field = size_field(draft);
  if (batch && draft.slots[field].input && !is_pinned(draft, field))
    batch->per_device = as_count(&draft[field]).value_or(batch->per_device);
  return batch;
}

Obstacle unknown_source(const Draft& draft) {
  if (devices_of(draft.config) && draft.config.dialect == Dialect::arguments) {
    return {{},
            {},
            "the input leaves its batch size, its accumulation steps or its parallelism to "
            "something that cannot be read",
            "convert the run's training_args.bin, or write those values into the input"};
  }
  return {{},
          {},
          draft.config.dialect == Dialect::arguments
              ? "the input does not tell on how many devices it ran"
              : "the input holds no Trainer arguments",
          "convert a checkpoint that records the number, or a launch command that gives it; else "
          "`--set` the batch size and the accumulation steps yourself, without `--devices`"};
}

/// As the output will have it, after --set and --drop.
std::optional<Sharing> target_sharing(const Draft& draft) {
  Mapping arguments = draft.own;
  for (const Field field : {Field::tp_size, Field::parallelism_config, Field::deepspeed,
                            Field::accelerator_config, Field::split_batches}) {
    arguments.push_back({field, draft[field]});
  }
  return sharing_of(std::move(arguments), draft.config);
}

/// The ways to make up the batch, the largest batch of a device first. Unless --set asks for it, no
/// device gets more samples at once than it had, since they may not fit its memory.
std::vector<BatchSize> ways_to_keep(const Draft& draft, const BatchSize& before, BatchSize after) {
  const std::int64_t share = before.effective() / after.replicas();
  const std::int64_t unit = after.sharing.is_split ? after.replicas() : 1;
  std::vector<std::int64_t> sizes;
  if (is_pinned(draft, size_field(draft))) {
    sizes = {as_count(&draft[size_field(draft)]).value_or(0) / unit};
  } else if (is_pinned(draft, kAccumulation)) {
    sizes = {share / as_count(&draft[kAccumulation]).value_or(1)};
  } else {
    for (std::int64_t size = std::max<std::int64_t>(before.per_pass() / before.replicas(), 1);
         size > 0; --size) {
      if (share % size == 0) sizes.push_back(size);
    }
  }
  std::vector<BatchSize> ways;
  for (const std::int64_t size : sizes) {
    if (size == 0 || share % size != 0) continue;
    after.per_device = size * unit;
    after.accumulation = share / size;
    const auto agrees = [&](Field field, std::int64_t value) {
      return !is_pinned(draft, field) || draft[field] == Value(value);
    };
    if (agrees(size_field(draft), after.per_device) && agrees(kAccumulation, after.accumulation))
      ways.push_back(after);
  }
  return ways;
}

/// Advice: the next numbers of devices, down and up, that divide the batch.
std::string nearest_counts(const BatchSize& before, const BatchSize& after) {
  constexpr std::int64_t kFarthest = 4096;
  const std::int64_t total = before.effective();
  std::vector<std::string> counts;
  std::int64_t fewer = std::min(after.replicas(), total);
  while (fewer > 0 && total % fewer != 0) --fewer;
  std::int64_t more = after.replicas() + 1;
  while (more < after.replicas() + kFarthest && total % more != 0) ++more;
  for (const std::int64_t replicas : {fewer, more}) {
    if (replicas > 0 && total % replicas == 0)
      counts.push_back(std::to_string(replicas * after.sharing.per_replica));
  }
  return concat("try `--devices ", join(counts, "` or `--devices "), "`");
}

std::variant<BatchSize, Obstacle> plan_batch(const Draft& draft, const BatchSize& before,
                                             const GenerationGroups& groups) {
  const std::optional<Sharing> sharing = target_sharing(draft);
  if (!sharing) return unknown_source(draft);
  const BatchSize after{0, 0, *draft.options.devices, *sharing};
  if (after.devices % sharing->per_replica != 0) {
    return Obstacle{{},
                    {},
                    concat("tensor or context parallelism needs groups of ",
                           counted(sharing->per_replica, "device")),
                    nearest_counts(before, after)};
  }
  if (before.effective() % after.replicas() != 0) {
    return Obstacle{{},
                    {},
                    concat("it is no multiple of ", std::to_string(after.replicas())),
                    nearest_counts(before, after)};
  }
  std::optional<Obstacle> first;
  for (const BatchSize& way : ways_to_keep(draft, before, after)) {
    std::optional<Obstacle> obstacle = groups.obstacle_to(way);
    if (!obstacle) obstacle = fixed_numbers(draft, before, way);
    if (!obstacle) return way;
    if (!first) first = std::move(obstacle);
  }
  return first.value_or(Obstacle{
      {},
      {},
      concat("the batch size and the accumulation steps must multiply to ",
             std::to_string(before.effective() / (sharing->is_split ? 1 : after.replicas())),
             ", which `--set` or `--drop` rules out"),
      "set only one of them, to a divisor of that"});
}

void write_factor(Draft& draft, Field field, std::int64_t before, std::int64_t after) {
  if (before == after || is_pinned(draft, field)) return;
  draft.set(field, after);
  // A written config may be for a class whose default is another.
  if (!draft.is_snapshot()) draft.slots[field].stated = true;
}

void refuse_devices(Draft& draft, const std::optional<BatchSize>& before, Obstacle obstacle) {
  draft.findings
      .error(Rule::cannot_carry, obstacle.key, obstacle.span,
             concat("the effective batch size",
                    before ? concat(" of ", std::to_string(before->effective())) : "",
                    " cannot be kept on ", counted(*draft.options.devices, "device"), ": ",
                    obstacle.cause))
      .with_help(std::move(obstacle.help));
}

}  // namespace

void move_to_devices(Draft& draft) {
  if (!draft.options.devices) return;
  const std::optional<BatchSize> before = draft.has_release() ? source_batch(draft) : std::nullopt;
  if (!before) return refuse_devices(draft, before, unknown_source(draft));
  const GenerationGroups groups(draft, *before);
  auto outcome = plan_batch(draft, *before, groups);
  if (Obstacle* obstacle = std::get_if<Obstacle>(&outcome))
    return refuse_devices(draft, before, std::move(*obstacle));
  const BatchSize& after = std::get<BatchSize>(outcome);
  write_factor(draft, size_field(draft), before->per_device, after.per_device);
  write_factor(draft, kAccumulation, before->accumulation, after.accumulation);
  groups.follow(after);
  release_deepspeed_numbers(draft, *before, after);
  draft.result.kept_batch = after;
}

}  // namespace trainargs
