#include "model/launch/batch_size.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/classes/recognize.h"
#include "model/constructor.h"
#include "model/launch/launcher.h"
#include "model/launch/processes.h"
#include "model/machine.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

using Factor = std::optional<std::int64_t>;

/// Tensor, context and sequence parallelism. Each may be set in several places, and counts once.
class Parallelism {
 public:
  enum Kind : std::uint8_t { tensor, context, sequence };

  void take(Kind kind, const Value* size) {
    if (!size || size->is_null() || *size == Value(0)) return;
    const Factor count = as_count(size);
    is_known_ = is_known_ && count;
    sizes_.at(kind) = std::max(sizes_.at(kind), count.value_or(1));
  }

  void take_deepspeed(const Value* config) {
    if (!config) return;
    take(tensor, config->find_path("tensor_parallel.autotp_size"));
    take(sequence, config->find("sequence_parallel_size"));
  }

  /// The flags stand at the top, and the keys of a launch config in a block.
  void take_launcher(const Value& launch) {
    for (const Value* place :
         {&launch, launch.find("tp_config"), launch.find("parallelism_config")}) {
      if (!place) continue;
      take(tensor, place->find("tp_size"));
      take(tensor, place->find("parallelism_config_tp_size"));
      take(context, place->find("parallelism_config_cp_size"));
      take(sequence, place->find("parallelism_config_sp_size"));
    }
  }

  [[nodiscard]] Factor product() const {
    return is_known_ ? Factor(sizes_[tensor] * sizes_[context] * sizes_[sequence]) : std::nullopt;
  }

 private:
  std::array<std::int64_t, 3> sizes_{1, 1, 1};
  bool is_known_ = true;
};

/// A mapping may be written as JSON in a string.
const Value* block_of(const Value& arguments, Field field, ValuePool& pool) {
  const Value* value = arguments.find(name_of(field));
  return value && value->string() ? pool.keep_or(repaired(field, *value, kLatest, false), value)
                                  : value;
}

/// Whether the script has an argument of its own from which it may work out the Trainer's.
bool has_own_word_for(const Config& config, Field field) {
  const std::string_view word =
      field == Field::gradient_accumulation_steps ? "accum" : "batch_size";
  return std::ranges::any_of(config.entries(), [&](const Entry& entry) {
    return contains(entry.key, word) && !entry.key.field() && !contains(entry.key, "eval") &&
           entry.key != "generation_batch_size";
  });
}

Factor default_count(const Config& config, Field field) {
  const std::string_view name = name_of(field);
  if (config.is_snapshot || config.is_partial || config.is_composed ||
      has_own_word_for(config, field)) {
    return std::nullopt;
  }
  if (const Entry* own = config.own_class ? find_entry(config.own_class->defaults, name) : nullptr)
    return as_count(&own->value);
  const Value* inherited = default_settings(kLatest)[field];
  const std::optional<Recognized> known =
      recognize(config, config.origin ? config.origin->target_libraries : Stack());
  if (!known) return as_count(inherited);
  const Subclass& subclass = known->subclass;
  if (subclass.is_default(name, *inherited, true)) return as_count(inherited);
  const Value defaults = subclass.defaults();
  const Value* own = defaults.find(name);
  return own && subclass.is_default(name, *own, false) ? as_count(own) : std::nullopt;
}

/// A lone process spreads its batches over every GPU that it sees.
bool sees_one_gpu(const Config& config) {
  const std::optional<AccelerateLaunch> launch = accelerate_launch(config);
  const Value* ids = (launch ? launch->root : config.root).find("gpu_ids");
  if (ids && (ids->integer() || (!ids->text().empty() && all_digits(ids->text())))) return true;
  return config.command && config.command->launcher.gpus &&
         config.command->launcher.gpus->count == 1;
}

Factor count_in(const Config& config, Field field) {
  const Value* value = config.root.find(name_of(field));
  return value ? as_count(value) : default_count(config, field);
}

}  // namespace

Factor as_count(const Value* value) {
  constexpr std::int64_t kLargest = 1'000'000;
  const std::int64_t* number = value ? value->integer() : nullptr;
  return number && *number >= 1 && *number <= kLargest ? Factor(*number) : std::nullopt;
}

Factor devices_of(const Config& config) {
  if (!config.root.mapping() || config.dialect == Dialect::plain) return std::nullopt;
  if (config.is_snapshot || config.origin) return machine_of(config).devices;
  const std::optional<ProcessCount> launched = launched_processes(config);
  if (launched && !launched->is_distributed && !sees_one_gpu(config)) return std::nullopt;
  const Value count = launched ? Value(launched->count) : Value();
  return as_count(&count);
}

std::optional<Sharing> sharing_of(const Value& arguments, const Config& config) {
  ValuePool pool;
  Parallelism parallelism;
  parallelism.take(Parallelism::tensor, arguments.find("tp_size"));
  // ms-swift's and LLaMA-Factory's.
  parallelism.take(Parallelism::sequence, arguments.find("sequence_parallel_size"));
  if (const Value* sizes = block_of(arguments, Field::parallelism_config, pool)) {
    if (sizes->unknown() || !sizes->text().empty()) return std::nullopt;
    parallelism.take(Parallelism::tensor, sizes->find("tp_size"));
    parallelism.take(Parallelism::context, sizes->find("cp_size"));
    parallelism.take(Parallelism::sequence, sizes->find("sp_size"));
  }
  parallelism.take_deepspeed(block_of(arguments, Field::deepspeed, pool));
  if (config.is_snapshot) {
    parallelism.take_deepspeed(config.root.find_path("hf_deepspeed_config.config"));
  }
  for (const Link link : {Link::deepspeed_config, Link::launcher_deepspeed_config}) {
    if (const LinkedFile* file = config.linked(link)) parallelism.take_deepspeed(&file->root);
  }
  if (const std::optional<AccelerateLaunch> launch = accelerate_launch(config)) {
    if (launch->is_in_mode("MEGATRON_LM")) return std::nullopt;
    parallelism.take_launcher(launch->root);
  }

  const Value* accelerator = block_of(arguments, Field::accelerator_config, pool);
  if (accelerator && (accelerator->unknown() || !accelerator->text().empty())) return std::nullopt;
  bool is_split = false;
  for (const Value* holder : {&arguments, accelerator}) {
    const Value* split = holder ? holder->find("split_batches") : nullptr;
    if (split && (split->unknown() || is_unknown(*split))) return std::nullopt;
    is_split = is_split || (split && split->truthy());
  }
  const Factor per_replica = parallelism.product();
  if (!per_replica) return std::nullopt;
  return Sharing{*per_replica, is_split};
}

std::optional<BatchSize> batch_size_of(const Config& config, Factor devices) {
  if (!devices || config.dialect != Dialect::arguments) return std::nullopt;
  const Value* old_name = config.root.find("per_gpu_train_batch_size");
  const Factor per_device = old_name && (old_name->truthy() || old_name->unknown())
                                ? as_count(old_name)
                                : count_in(config, Field::per_device_train_batch_size);
  const Factor accumulation = count_in(config, Field::gradient_accumulation_steps);
  std::optional<Sharing> sharing = sharing_of(config.root, config);
  if (!per_device || !accumulation || !sharing || *devices % sharing->per_replica != 0)
    return std::nullopt;
  // One process with several GPUs has nobody to split its batch with.
  if (sharing->is_split && as_count(config.root.find("_n_gpu")) > 1) sharing->is_split = false;
  return BatchSize{*per_device, *accumulation, *devices, *sharing};
}

std::string describe(const BatchSize& batch) {
  const auto counted = [](std::int64_t count, std::string_view noun) {
    return count_of(static_cast<std::size_t>(count), noun);
  };
  const std::string devices = batch.sharing.per_replica == 1
                                  ? counted(batch.devices, "device")
                                  : concat(counted(batch.replicas(), "group"), " of ",
                                           counted(batch.sharing.per_replica, "device"));
  return concat(std::to_string(batch.effective()), " (", std::to_string(batch.per_device),
                batch.sharing.is_split ? " split over " : " x ", devices, " x ",
                counted(batch.accumulation, "accumulation step"), ")");
}

RunSize RunSize::of(const Config& config) {
  const Factor devices = devices_of(config);
  return {devices, batch_size_of(config, devices)};
}

}  // namespace trainargs
