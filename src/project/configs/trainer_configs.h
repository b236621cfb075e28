// A trainer's call as a config, whose keys are its keywords.
#pragma once

#include <optional>

#include "project/configs/config.h"
#include "project/index/lineage.h"

namespace trainargs {

/// Nothing if the object is no call that reaches the constructor of a library's trainer.
[[nodiscard]] std::optional<Config> trainer_config(const python::Object& call, const Code& whole);

}  // namespace trainargs
