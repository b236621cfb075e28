// DeepSpeed's config, from schemas/deepspeed.json and schemas/deepspeed_behaviours.json.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/stack.h"

namespace trainargs {

/// What DeepSpeed does with the value of a deprecated key.
enum class PassedOn : std::uint8_t { never, unchanged, converted };

/// What stays the same about a key over some versions of DeepSpeed.
struct DeepSpeedEra {
  ReleaseSet versions;
  Types types;    // 0 if not known
  bool checked;   // by pydantic; if not, `types` is only that of the default
  bool coerced;   // by pydantic 1, which rounds a fraction and makes text of a number
  bool closed;    // a block that refuses the keys that it does not know
  bool required;  // of a scheduler's parameter
  bool refused;   // its feature is gone, and DeepSpeed stops at the key
  bool deprecated;
  std::string_view default_json;
  Names choices;  // empty if any value will do; numbers are in decimal
  std::optional<double> least;
  std::optional<double> above;
  std::optional<double> most;
  std::string_view successor;
  PassedOn passed_on;
};

struct DeepSpeedKey {
  std::string_view path;  // dotted
  ReleaseSet versions;    // that read it
  std::span<const DeepSpeedEra> eras;
};

/// A key whose "auto" the Trainer replaces.
struct FilledValue {
  std::string_view path;
  ReleaseSet releases;         // of Transformers
  std::optional<Field> field;  // if it takes one argument as it is
  std::string_view with;       // in words
};

/// In the order of schemas/deepspeed_behaviours.json, which the generated tables assert.
enum class DeepSpeedBehaviour : std::uint8_t {
  // Of Transformers:
  compares_values,
  goes_through_accelerate,
  takes_launchers_precision,
  optimizer_needs_scheduler,
  optimizer_refuses_adafactor_switch,
  optimizer_refuses_adafactor_choice,
  fills_fractional_prefetch,
  warms_up_one_step_at_least,
  takes_accumulation_from_environment,
  // Of Accelerate:
  needs_device_batch,
  reads_clipping_as_number,
  refuses_keys_beside_file,
  // Of DeepSpeed:
  refuses_no_warmup,
  partial_offload_needs_stage3,
  offload_needs_own_optimizer,
};

// Both are sorted by path. A scheduler is a block of its parameters: "WarmupLR.warmup_type".
extern const std::span<const DeepSpeedKey> kDeepSpeedKeys;
extern const std::span<const DeepSpeedKey> kDeepSpeedSchedulers;
extern const std::span<const ReleaseSet> kDeepSpeedBehaviours;
extern const std::span<const FilledValue> kFilledValues;
/// Each setting of `accelerate launch`, with the path that it fills in DeepSpeed's config.
extern const std::span<const FieldPair> kDeepSpeedLauncherKeys;
// DeepSpeed looks in torch for a `type` that it does not know itself.
extern const std::span<const std::string_view> kTorchOptimizers;
extern const std::span<const std::string_view> kTorchSchedulers;

[[nodiscard]] inline ReleaseSet versions_that(DeepSpeedBehaviour behaviour) {
  return kDeepSpeedBehaviours[static_cast<std::size_t>(behaviour)];
}

[[nodiscard]] const DeepSpeedKey* find_deepspeed_key(
    std::string_view path, std::span<const DeepSpeedKey> table = kDeepSpeedKeys);

/// The keys right inside the block; "" is the top level.
[[nodiscard]] std::vector<const DeepSpeedKey*> keys_inside(
    std::string_view block, std::span<const DeepSpeedKey> table = kDeepSpeedKeys);

/// Null if the version does not know the key.
[[nodiscard]] const DeepSpeedEra* era_of(const DeepSpeedKey& key, Release version);

/// The versions in which a switch of the key's eras is on.
[[nodiscard]] ReleaseSet versions_where(const DeepSpeedKey& key, bool DeepSpeedEra::*is_so);

[[nodiscard]] const FilledValue* find_filled_value(std::string_view path);

/// The setting of `accelerate launch` that fills the path; empty if there is none.
[[nodiscard]] std::string_view launcher_key_for(std::string_view path);

/// "DeepSpeed 0.15 to 0.20".
[[nodiscard]] std::string deepspeed_name(ReleaseSet versions);

}  // namespace trainargs
