#include "project/pins/claims.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/clashes.h"

namespace trainargs {
namespace {

using ClaimList = std::span<const PinClaim>;

bool is_within(const Pin& inner, const Pin& outer) {
  return (inner.versions - outer.versions).empty() && (!inner.allows_newer || outer.allows_newer) &&
         (inner.is_newer_than_catalog || !outer.is_newer_than_catalog);
}

bool contradict(const Pin& first, const Pin& second) {
  return (first.versions & second.versions).empty() ||
         (first.is_newer_than_catalog && !second.allows_newer) ||
         (second.is_newer_than_catalog && !first.allows_newer);
}

const Pin& narrower(const Pin& first, const Pin& second) {
  return is_within(second, first) && !is_within(first, second) ? second : first;
}

std::optional<Pin> any_of_pins(std::span<const Pin> pins) {
  std::optional<Pin> result;
  for (const Pin& pin : pins) result = result ? either(*result, pin) : pin;
  return result;
}

/// The versions that the pins have in common. If there are none, any that one of them allows.
std::optional<Pin> all_of_pins(std::span<const Pin> pins) {
  if (pins.empty()) return std::nullopt;
  Pin result = pins[0];
  for (const Pin& pin : pins.subspan(1)) {
    if (contradict(result, pin)) return any_of_pins(pins);
    Pin both = narrower(result, pin);
    both.versions = result.versions & pin.versions;
    both.is_bare = result.is_bare && pin.is_bare;
    both.is_fork = result.is_fork || pin.is_fork;
    both.allows_older = result.allows_older && pin.allows_older;
    both.allows_newer = result.allows_newer && pin.allows_newer;
    result = std::move(both);
  }
  return result;
}

template <typename Test>
std::vector<Pin> pins_where(ClaimList claims, const Test& test) {
  std::vector<Pin> pins;
  for (const PinClaim& claim : claims) {
    if (test(claim)) pins.push_back(claim.pin);
  }
  return pins;
}

std::vector<Pin> ranked(ClaimList claims, PinRank rank) {
  return pins_where(claims, [&](const PinClaim& claim) { return claim.rank == rank; });
}

std::optional<Pin> required_by(ClaimList claims) {
  const auto required = [&](bool conditional) {
    return pins_where(claims, [&](const PinClaim& claim) {
      return claim.rank == PinRank::required && !claim.asked.overrides &&
             claim.asked.is_conditional == conditional;
    });
  };
  const std::optional<Pin> always = all_of_pins(required(false));
  return always ? always : any_of_pins(required(true));
}

/// By the files that list packages, as opposed to commands.
std::optional<Pin> declared_by(ClaimList claims) {
  std::optional<Pin> pin = required_by(claims);
  const std::optional<Pin> locked = any_of_pins(ranked(claims, PinRank::locked));
  const std::optional<Pin> forced =
      any_of_pins(pins_where(claims, [](const PinClaim& claim) { return claim.asked.overrides; }));
  if (locked) {
    // A lock that the requirements have left behind may or may not be what is installed.
    pin = pin ? all_of_pins(std::array{*locked, *pin}) : locked;
    if (forced && contradict(*pin, *forced)) pin = either(*pin, *forced);
    if (forced) pin->is_forced = true;
  } else if (forced) {
    pin = pin && !pin->is_bare ? either(*pin, *forced) : forced;
  }
  if (!pin) {
    return any_of_pins(pins_where(claims, [](const PinClaim& claim) {
      return claim.rank == PinRank::alternative || claim.rank == PinRank::extra;
    }));
  }
  const Pin main = *pin;
  for (const Pin& other : ranked(claims, PinRank::alternative)) {
    if (contradict(main, other)) pin = either(*pin, other);
  }
  return pin;
}

/// Without those that another of the same file satisfies, as `trl` after `trl==0.9.6`.
std::vector<Pin> deciding_installs(ClaimList claims) {
  return pins_where(claims, [&](const PinClaim& claim) {
    return claim.rank == PinRank::installed &&
           std::ranges::none_of(claims, [&](const PinClaim& other) {
             return other.origin == claim.origin && leaves_alone(claim, other.pin) &&
                    !is_within(claim.pin, other.pin);
           });
  });
}

/// An upgrade goes back to an older version only if it must.
Pin installed_over(const Pin& there, const PinClaim& install) {
  Pin pin = install.pin;
  if (!install.asked.upgrades || !install.asked.versions || contradict(there, pin)) return pin;
  for (const Release version : install.pin.versions) {
    if (version < there.versions.first()) pin.versions = pin.versions - ReleaseSet::of(version);
  }
  return pin;
}

bool names_version(const std::optional<Pin>& pin) { return pin && !pin->is_bare; }

std::string written(const Dependency& asked) {
  const bool has_sign = asked.specifier.empty() || !is_digit(asked.specifier[0]);
  return concat(asked.package, has_sign ? "" : " ", asked.versions ? asked.specifier : "");
}

}  // namespace

ReleaseSet versions_in(Library library, const VersionRange& range) {
  ReleaseSet versions;
  for (const auto& [from, below] : range.intervals())
    versions = versions | versions_between(library, from, below);
  return versions;
}

Pin pin_for(Library library, const Dependency& asked, const std::shared_ptr<const Source>& file) {
  const VersionRange range =
      asked.versions && !asked.versions->empty() ? *asked.versions : VersionRange::any();
  const VersionRange::Number& lowest = range.intervals().front().from;
  VersionRange::Number highest = range.intervals().back().below;
  if (highest[2] == 0) --highest[1];  // it is not itself allowed, and only the minor release counts
  const ReleaseSet versions = versions_in(library, range);
  return {.versions = versions.empty() ? all_versions(library) : versions,
          .file = file,
          .span = asked.span,
          .is_bare = asked.versions == VersionRange::any() && !asked.upgrades,
          .allows_older = lowest < info(library, Release()).from,
          .is_fork = asked.is_fork,
          .allows_newer = is_beyond_catalog(library, highest),
          .is_newer_than_catalog = is_beyond_catalog(library, lowest),
          .is_forced = asked.overrides || asked.skips_requirements,
          .text = written(asked)};
}

void Claims::add(const Dependency& asked, const std::shared_ptr<const Source>& file, PinRank rank,
                 std::size_t origin) {
  constexpr std::size_t kMostClaims = 256;  // of one library; they are compared in pairs
  const std::optional<Library> library = find_library(asked.package);
  const bool is_listed = rank > PinRank::locked && rank < PinRank::installed;
  if (!library && asked.is_fork && is_listed && !unknown_repository)
    unknown_repository = Pin{{}, file, asked.span};
  if (!library || rank == PinRank::unrelated) return;
  if (asked.is_misread()) {
    unread.push_back(
        {file, asked.span,
         concat("cannot tell which versions of ", info(*library).title, " this allows")});
  }
  PinClaim claim{rank, asked, pin_for(*library, asked, file), origin};
  if (rank >= PinRank::installed) claim.pin.is_forced = true;
  std::vector<PinClaim>& claims = by_library[*library];
  if (claims.size() < kMostClaims) {
    claims.push_back(std::move(claim));
  } else {
    claims.back().pin = either(claims.back().pin, claim.pin);
  }
}

Pin either(const Pin& first, const Pin& second) {
  Pin pin = narrower(first, second);
  pin.versions = first.versions | second.versions;
  pin.is_bare = first.is_bare && second.is_bare;
  pin.allows_older = first.allows_older || second.allows_older;
  pin.is_fork = first.is_fork || second.is_fork;
  pin.allows_newer = first.allows_newer || second.allows_newer;
  pin.is_newer_than_catalog = first.is_newer_than_catalog && second.is_newer_than_catalog;
  pin.is_forced = first.is_forced || second.is_forced;
  return pin;
}

bool leaves_alone(const PinClaim& install, const Pin& there) {
  return install.asked.versions && !install.asked.upgrades && !install.asked.is_fork &&
         is_within(there, install.pin);
}

void inherit(Pins& inner, const Pins& outer) {
  const Stack own = inner.stack();
  for (const Library library : kAllLibraries) {
    const std::optional<Pin>& offered = outer[library];
    if (!offered || (inner[library] && (!inner[library]->is_bare || offered->is_bare))) continue;
    const bool fits = std::ranges::none_of(kAllLibraries, [&](Library other) {
      return own.has(other) && (find_clash(library, offered->versions, other, own[other]) ||
                                find_clash(other, own[other], library, offered->versions));
    });
    if (fits) inner[library] = offered;
  }
  if (!inner.unknown_repository()) inner.unknown_repository() = outer.unknown_repository();
  inner.add_unread(outer.unread());
}

Pins weigh(const Claims& claims, const Pins& outer) {
  Pins pins;
  pins.unknown_repository() = claims.unknown_repository;
  pins.add_unread(claims.unread);
  for (const auto& [library, all] : claims.by_library) {
    std::optional<Pin>& pin = pins[library] = declared_by(all);
    if (names_version(pin) || names_version(outer[library])) continue;
    if (std::optional<Pin> installed = any_of_pins(deciding_installs(all))) pin = installed;
  }
  inherit(pins, outer);
  // Some users run the commands, and some install what is listed.
  for (const auto& [library, all] : claims.by_library) {
    std::optional<Pin>& pin = pins[library];
    for (const PinClaim& claim : all) {
      if (claim.rank >= PinRank::installed && names_version(pin) && !leaves_alone(claim, *pin))
        pin = either(*pin, installed_over(*pin, claim));
    }
  }
  return pins;
}

}  // namespace trainargs
