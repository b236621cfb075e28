// Which DeepSpeed config a run ends with, of those that its arguments and its launcher give.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "model/launch/launcher.h"
#include "model/reading.h"

namespace trainargs {

/// The settings with which `accelerate launch` starts DeepSpeed.
class DeepSpeedLaunch {
 public:
  /// For a command or a launch config. Nothing if that starts no DeepSpeed.
  [[nodiscard]] static std::optional<DeepSpeedLaunch> of(const Config& config);
  /// For a launch that has been read already.
  [[nodiscard]] static std::optional<DeepSpeedLaunch> of(
      const std::optional<AccelerateLaunch>& launch);

  /// `zero_stage`, `mixed_precision` or the like, from a flag or the launch config; else null.
  [[nodiscard]] const Value* setting(std::string_view name) const;
  /// Flags that we cannot read may override them.
  [[nodiscard]] bool is_partial() const { return launch_.is_partial; }

 private:
  explicit DeepSpeedLaunch(AccelerateLaunch launch) : launch_(std::move(launch)) {}

  AccelerateLaunch launch_;
};

struct DeepSpeedRun {
  enum class Giver : std::uint8_t {
    arguments,      // `deepspeed`, which wins over the launcher as a whole
    launcher_file,  // `deepspeed_config_file`
    launcher_keys,  // Accelerate makes a config of `zero_stage` and the like
  };
  Giver giver;
  Value root;     // a mapping, with what the launcher fills in
  Span named_at;  // what leads to it in the file that is checked

  /// Null also for a null, which every reader takes for a key that is left out.
  [[nodiscard]] const Value* find(std::string_view path) const;
};

/// Nothing if the run has no DeepSpeed config, or if that was not found.
[[nodiscard]] std::optional<DeepSpeedRun> deepspeed_run(
    const Reading& reading, const std::optional<DeepSpeedLaunch>& launch);

/// For comparing: what the linked file holds takes the place of its path. A DeepSpeed config by
/// itself becomes the arguments of a run that has nothing else.
void inline_deepspeed_file(Config& config);

/// Nothing for "auto" and for what cannot be known.
[[nodiscard]] std::optional<double> zero_stage(const Value& root);

/// A number, also one such as 5e8 that only PyYAML takes for text.
[[nodiscard]] std::optional<double> deepspeed_number(const Value* value);

[[nodiscard]] inline bool is_auto(const Value* value) { return value && value->text() == "auto"; }

}  // namespace trainargs
