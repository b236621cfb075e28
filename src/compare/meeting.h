// The versions at which runs are compared.
#pragma once

#include <optional>
#include <span>

#include "catalog/stack.h"
#include "model/classes/subclass.h"
#include "project/configs/config.h"

namespace trainargs {

/// All that the choice needs to know of a snapshot, so that a store need not stay in memory.
struct Versions {
  std::optional<Release> release;
  std::optional<Subclass> subclass;  // if it is known, and some version of it fits

  [[nodiscard]] static Versions of(const Config& config, const Stack& from);
};

/// The newest version that one of the runs has, for each library of which they have none in common.
/// Empty unless they are all of one known class.
[[nodiscard]] Stack common_libraries(std::span<const Versions> runs);

/// The newest release that any run needs, and the latest too if a written config may be meant for
/// that. `unversioned` are the configs of those runs that have no release.
[[nodiscard]] ReleaseSet common_releases(std::span<const Versions> runs,
                                         std::span<const Config* const> unversioned);

}  // namespace trainargs
