#include "catalog/releases.h"

#include <cstdlib>
#include <utility>

#include "base/text.h"

namespace trainargs {

ReleaseSet all_releases() {
  ReleaseSet all;
  for (std::uint8_t index = 0; index < kReleaseCount; ++index) all = all | ReleaseSet::of({index});
  return all;
}

std::string describe(ReleaseSet releases) {
  std::string text;
  while (!releases.empty()) {
    const Release first = releases.first();
    Release last = first;
    while (!(++releases).empty() && releases.first().index == last.index + 1)
      last = releases.first();
    text += concat(text.empty() ? "" : ", ", name_of(first));
    if (last != first) text += concat(" to ", name_of(last));
  }
  return text;
}

std::optional<NamedRelease> parse_release(std::string_view text) {
  constexpr std::size_t kLongestNumber = 4;
  if (text == "latest") return NamedRelease{kLatest};
  if (text.starts_with('v')) text.remove_prefix(1);
  const std::vector<std::string_view> parts = split(text, ".");
  if (parts.size() < 2 || !all_digits(parts[0]) || !all_digits(parts[1]) ||
      parts[0].size() > kLongestNumber || parts[1].size() > kLongestNumber) {
    return std::nullopt;
  }
  const std::pair wanted{std::stoi(std::string(parts[0])), std::stoi(std::string(parts[1]))};
  for (std::uint8_t index = kReleaseCount; index-- > 0;) {
    const std::pair known{kReleases[index].major_number, kReleases[index].minor_number};
    if (known == wanted) return NamedRelease{{index}};
    if (known < wanted) {
      return index == kLatest.index ? std::optional(NamedRelease{kLatest, true}) : std::nullopt;
    }
  }
  return std::nullopt;
}

Release closest(ReleaseSet releases, Release release) {
  if (releases.contains(release)) return release;
  Release best = releases.first();
  for (const Release other : releases) {
    if (std::abs(other.index - release.index) < std::abs(best.index - release.index)) best = other;
  }
  return best;
}

}  // namespace trainargs
