// The FSDP that a run ends with, when both the launcher and the Trainer have had their say.
#pragma once

#include <optional>

#include "model/launch/launcher.h"
#include "model/reading.h"

namespace trainargs {

/// What the launcher hands over; nothing unless it is in FSDP mode. It points into `launch`.
[[nodiscard]] std::optional<FsdpRun> launcher_fsdp(const AccelerateLaunch& launch);

/// Whether the Trainer takes this key of `fsdp_config` even without `fsdp`.
[[nodiscard]] bool acts_without_fsdp(FsdpKey key, const Reading& reading);

/// Of a constructed reading. Nothing if FSDP is off, or if it is not known who turns it on.
[[nodiscard]] std::optional<FsdpRun> final_fsdp(const Reading& reading,
                                                const std::optional<AccelerateLaunch>& launch);

}  // namespace trainargs
