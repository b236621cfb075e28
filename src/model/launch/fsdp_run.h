// What FSDP really does under a config, whatever its dialect and release.
#pragma once

#include <array>
#include <optional>

#include "base/value.h"
#include "catalog/fsdp_keys.h"

namespace trainargs {

class FsdpRun {
 public:
  /// Switches are booleans, choices are in upper case, classes are a list. Null if nothing says.
  [[nodiscard]] const Value& operator[](FsdpKey key) const { return values_.at(slot(key)); }
  /// The entry that gave the setting, if one did.
  [[nodiscard]] const Entry* origin(FsdpKey key) const { return origins_.at(slot(key)); }
  void set(FsdpKey key, Value value, const Entry* origin = nullptr);

  [[nodiscard]] bool is_fsdp2() const { return (*this)[FsdpKey::version] == Value(2); }
  /// Whether the setting has any bearing, given the others.
  [[nodiscard]] bool uses(FsdpKey key) const;

  [[nodiscard]] bool enabled() const { return enabled_; }
  void enable(bool on) { enabled_ = on; }

 private:
  static std::size_t slot(FsdpKey key) { return static_cast<std::size_t>(key); }

  std::array<Value, kFsdpKeyCount> values_{};
  std::array<const Entry*, kFsdpKeyCount> origins_{};
  bool enabled_ = false;
};

/// The value in FsdpRun's spelling; nothing if the key does not take it.
[[nodiscard]] std::optional<Value> fsdp_meaning(FsdpKey key, const Value& value);

/// Whether this is a sharding strategy, in either case, that FSDP2 does not have.
[[nodiscard]] bool needs_fsdp1(std::string_view strategy);

/// The words of the `fsdp` argument that name a strategy.
[[nodiscard]] std::vector<std::string_view> strategy_words(const Value& fsdp);
/// The one of them that the release goes by; empty if there is none.
[[nodiscard]] std::string_view winning_strategy(const Value& fsdp, Release release);

/// Whether the release's Trainer reads the key under this name.
[[nodiscard]] bool trainer_reads(FsdpKey key, std::string_view name, Release release,
                                 bool from_file);

struct TrainerReading {
  Release release;
  bool from_file = false;
  /// For a config whose release is only assumed: a key also counts if this release reads it, and
  /// under any release's name; and this release's defaults apply.
  std::optional<Release> meant_for{};
};

/// The run that the Trainer makes of its `fsdp` and `fsdp_config` arguments.
[[nodiscard]] FsdpRun trainer_fsdp(const Value& fsdp, const Mapping& config,
                                   const TrainerReading& reading);

/// The run of a whole Accelerate launch config or axolotl config.
[[nodiscard]] FsdpRun framework_fsdp(const Value& root, FsdpReader reader);

}  // namespace trainargs
