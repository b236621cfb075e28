#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/tables.h"

namespace trainargs {

inline constexpr Release kLatest{kReleaseCount - 1};

[[nodiscard]] ReleaseSet all_releases();
[[nodiscard]] inline std::string_view name_of(Release release) {
  return kReleases[release.index].name;
}

/// "4.49", or "4.36 to 4.40, 4.52".
[[nodiscard]] std::string describe(ReleaseSet releases);

struct NamedRelease {
  Release release;
  bool beyond_catalog = false;  // the nearest earlier release stands in
};

/// Takes "latest", "4.49", "v4.49.0" and "4.49.0.dev0". Nothing for one older than the catalog.
[[nodiscard]] std::optional<NamedRelease> parse_release(std::string_view text);

[[nodiscard]] inline ReleaseSet releases_that(Behaviour behaviour) {
  return kBehaviours[static_cast<std::size_t>(behaviour)];
}
[[nodiscard]] inline bool behaves(Release release, Behaviour behaviour) {
  return releases_that(behaviour).contains(release);
}

/// The member of a non-empty set that is closest to `release`; the earlier one of two.
[[nodiscard]] Release closest(ReleaseSet releases, Release release);

}  // namespace trainargs
