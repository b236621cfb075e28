// Other places than the arguments that count samples or devices.
#include <array>

#include "base/json_text.h"
#include "migrate/devices/devices.h"
#include "model/launch/launcher.h"

namespace trainargs {
namespace {

constexpr std::string_view kMicroBatch = "train_micro_batch_size_per_gpu";
constexpr std::string_view kAccumulationKey = "gradient_accumulation_steps";

struct BatchNumber {
  std::string_view key;
  std::int64_t before;
  std::int64_t after;
};

/// DeepSpeed's keys for what the Trainer's arguments say too.
std::array<BatchNumber, 2> numbers_of(const BatchSize& before, const BatchSize& after) {
  return {{{kMicroBatch, before.per_device, after.per_device},
           {kAccumulationKey, before.accumulation, after.accumulation}}};
}

std::optional<Obstacle> in_deepspeed(const Value& config, std::string_view where,
                                     const BatchSize& before, const BatchSize& after) {
  for (const BatchNumber& number : numbers_of(before, after)) {
    const Value* value = config.find(number.key);
    if (!value || !value->number() || *value == Value(number.after)) continue;
    return Obstacle{"deepspeed", value->span(),
                    concat(where, " fixes `", number.key, "` at ", brief(*value),
                           ", and it would have to be ", std::to_string(number.after)),
                    "write \"auto\" there"};
  }
  return std::nullopt;
}

/// DeepSpeed works the steps out only if it has both batch sizes, and otherwise takes 1.
bool ignores_accumulation(const Value& config) {
  return !config.find(kAccumulationKey) &&
         !(config.find(kMicroBatch) && config.find("train_batch_size"));
}

std::optional<Obstacle> in_deepspeed_file(const LinkedFile& file, const BatchSize& before,
                                          const BatchSize& after) {
  if (before.accumulation == after.accumulation || !ignores_accumulation(file.root))
    return in_deepspeed(file.root, "the DeepSpeed config", before, after);
  return Obstacle{"deepspeed",
                  {.source = file.source},
                  concat("the DeepSpeed config has no `", kAccumulationKey,
                         "`, so DeepSpeed would not follow the argument"),
                  concat("add \"", kAccumulationKey, R"(": "auto")")};
}

std::optional<Obstacle> in_parallelism(const Draft& draft, const BatchSize& after) {
  constexpr Field kField = Field::parallelism_config;
  const Value& sizes = draft[kField];
  if (!sizes.mapping()) return std::nullopt;
  const std::int64_t copies = as_count(sizes.find("dp_replicate_size")).value_or(1);
  const std::int64_t replicas = copies * as_count(sizes.find("dp_shard_size")).value_or(1);
  if (replicas == 1 || replicas == after.replicas()) return std::nullopt;
  const bool shards_can_follow = after.replicas() % copies == 0;
  return Obstacle{
      name_of(kField), draft.span(kField),
      concat("`parallelism_config` is laid out for ",
             std::to_string(replicas * after.sharing.per_replica), " devices"),
      concat("add `", shards_can_follow ? "" : "--set parallelism_config.dp_replicate_size=1 ",
             "--set parallelism_config.dp_shard_size=",
             std::to_string(after.replicas() / (shards_can_follow ? copies : 1)), "`")};
}

/// The file that the output still names, or else the launcher's.
const LinkedFile* deepspeed_file(const Draft& draft) {
  if (!draft[Field::deepspeed].truthy())
    return draft.config.linked(Link::launcher_deepspeed_config);
  return draft.slots[Field::deepspeed].fixed ? nullptr
                                             : draft.config.linked(Link::deepspeed_config);
}

}  // namespace

std::optional<Obstacle> fixed_numbers(const Draft& draft, const BatchSize& before,
                                      const BatchSize& after) {
  if (auto obstacle = in_parallelism(draft, after)) return obstacle;
  if (const LinkedFile* file = deepspeed_file(draft))
    return in_deepspeed_file(*file, before, after);
  const std::optional<AccelerateLaunch> launch = accelerate_launch(draft.config);
  const Value* block =
      launch && launch->is_in_mode("DEEPSPEED") ? launch->root.find("deepspeed_config") : nullptr;
  if (!block || draft[Field::deepspeed].truthy()) return std::nullopt;
  return in_deepspeed(*block, "the launcher", before, after);
}

void release_deepspeed_numbers(Draft& draft, const BatchSize& before, const BatchSize& after) {
  const Value& given = draft[Field::deepspeed];
  if (before.per_device == after.per_device && before.accumulation == after.accumulation) return;
  if (!given.mapping()) {
    const bool has_deepspeed =
        given.truthy() || draft.result.machine.distributed_type == "DEEPSPEED";
    if (!has_deepspeed || deepspeed_file(draft)) return;
    draft.findings
        .warning(Rule::unknown_value, "deepspeed", draft.span(Field::deepspeed),
                 "the DeepSpeed config was not read, and its batch numbers may no longer fit")
        .with_help(
            concat("see that `", kMicroBatch, "` and `", kAccumulationKey, "` are \"auto\""));
    return;
  }
  Value config = given;
  const Value* automatic = draft.result.pool.keep("auto");
  for (const BatchNumber& number : numbers_of(before, after)) {
    const Value* value = given.find(number.key);
    const bool is_missing = number.key == kAccumulationKey && ignores_accumulation(given);
    if (number.before == number.after || !(is_missing || (value && value->number()))) continue;
    set_path(config, number.key, *automatic);
    draft.record(
        {"deepspeed", number.key, value ? Action::converted : Action::added, value, automatic});
  }
  draft.set(Field::deepspeed, std::move(config));
}

}  // namespace trainargs
