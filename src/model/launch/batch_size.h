// How many samples go into one step of the optimizer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "project/configs/config.h"

namespace trainargs {

/// How the devices share the samples.
struct Sharing {
  std::int64_t per_replica = 1;  // devices with the same samples: tensor and context parallelism
  bool is_split = false;         // by `split_batches`: the batch "per device" is that of all

  bool operator==(const Sharing&) const = default;
};

struct BatchSize {
  std::int64_t per_device;  // as the argument has it
  std::int64_t accumulation;
  std::int64_t devices;
  Sharing sharing;

  [[nodiscard]] std::int64_t replicas() const { return devices / sharing.per_replica; }
  /// Of one forward pass on all devices.
  [[nodiscard]] std::int64_t per_pass() const {
    return per_device * (sharing.is_split ? 1 : replicas());
  }
  [[nodiscard]] std::int64_t effective() const { return per_pass() * accumulation; }
};

/// A whole number from 1 to a million, so that a product of three cannot overflow.
[[nodiscard]] std::optional<std::int64_t> as_count(const Value* value);

/// As a snapshot, an origin file, a launch command or a launch config tells it.
[[nodiscard]] std::optional<std::int64_t> devices_of(const Config& config);

/// Under these arguments, with the launcher and the DeepSpeed file of `config`.
[[nodiscard]] std::optional<Sharing> sharing_of(const Value& arguments, const Config& config);

/// Nothing unless every factor is known. `devices` is what `devices_of` gives.
[[nodiscard]] std::optional<BatchSize> batch_size_of(const Config& config,
                                                     std::optional<std::int64_t> devices);

/// "64 (8 x 4 devices x 2 accumulation steps)"
[[nodiscard]] std::string describe(const BatchSize& batch);

/// What `show`, `list` and `diff` say of a run's size.
struct RunSize {
  std::optional<std::int64_t> devices{};
  std::optional<BatchSize> batch{};

  [[nodiscard]] static RunSize of(const Config& config);
  /// Null where it is not known.
  [[nodiscard]] Value devices_value() const { return devices ? Value(*devices) : Value(); }
  [[nodiscard]] Value effective_value() const {
    return batch ? Value(batch->effective()) : Value();
  }
};

}  // namespace trainargs
