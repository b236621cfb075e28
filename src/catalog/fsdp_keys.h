#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/value.h"
#include "catalog/releases.h"

namespace trainargs {

inline constexpr std::string_view kFsdpPrefix = "fsdp_";

/// The program that reads a block of FSDP keys.
enum class FsdpReader : std::uint8_t { trainer, accelerate, axolotl };

inline constexpr std::array<FsdpKey, kFsdpKeyCount> kAllFsdpKeys = [] {
  std::array<FsdpKey, kFsdpKeyCount> all{};
  for (std::size_t i = 0; i < kFsdpKeyCount; ++i) all[i] = static_cast<FsdpKey>(i);
  return all;
}();

[[nodiscard]] inline const FsdpKeyInfo& info(FsdpKey key) {
  return kFsdpKeys[static_cast<std::size_t>(key)];
}

/// Whether the key says what an automatic wrap policy wraps.
[[nodiscard]] inline bool is_wrap_criterion(FsdpKey key) {
  return key == FsdpKey::min_num_params || key == FsdpKey::transformer_layer_cls_to_wrap;
}

/// `name` less one leading "fsdp_".
[[nodiscard]] std::string_view without_prefix(std::string_view name);

/// The setting that a name stands for in any dialect or release, with or without its prefix.
[[nodiscard]] std::optional<FsdpKey> find_fsdp_key(std::string_view name);

/// The name under which the release's Trainer reads the key; empty if it does not.
[[nodiscard]] std::string_view trainer_spelling(FsdpKey key, Release release);
[[nodiscard]] ReleaseSet releases_reading(FsdpKey key);

/// Whether some release's Trainer has read the key by this name, prefix aside.
[[nodiscard]] bool is_trainer_spelling(FsdpKey key, std::string_view name);

/// The reader's name for the key, without a prefix unless the Trainer needs one.
[[nodiscard]] std::string_view spelling(FsdpKey key, FsdpReader reader, Release release);

/// Null where the Trainer leaves the choice to Accelerate.
[[nodiscard]] Value trainer_default(FsdpKey key, Release release);

}  // namespace trainargs
