#pragma once

#include <bit>
#include <compare>
#include <cstdint>

namespace trainargs {

/// A minor release of Transformers, as its place in kReleases.
struct Release {
  std::uint8_t index = 0;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a 0 in the generated body
  auto operator<=>(const Release&) const = default;
};

/// A set of releases; also serves for the versions of the other libraries.
struct ReleaseSet {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  static constexpr int kWord = 64;

  [[nodiscard]] static constexpr ReleaseSet of(Release release) {
    const std::uint64_t bit = std::uint64_t{1} << (release.index % kWord);
    return release.index < kWord ? ReleaseSet{bit, 0} : ReleaseSet{0, bit};
  }
  [[nodiscard]] constexpr bool empty() const { return (low | high) == 0; }
  [[nodiscard]] constexpr bool contains(Release release) const {
    return !(*this & of(release)).empty();
  }
  /// The set must not be empty.
  [[nodiscard]] constexpr Release first() const {
    return {static_cast<std::uint8_t>(low != 0 ? std::countr_zero(low)
                                               : kWord + std::countr_zero(high))};
  }
  /// The set must not be empty.
  [[nodiscard]] constexpr Release last() const {
    return {static_cast<std::uint8_t>(high != 0 ? 2 * kWord - 1 - std::countl_zero(high)
                                                : kWord - 1 - std::countl_zero(low))};
  }
  constexpr ReleaseSet operator&(ReleaseSet other) const {
    return {low & other.low, high & other.high};
  }
  constexpr ReleaseSet operator|(ReleaseSet other) const {
    return {low | other.low, high | other.high};
  }
  constexpr ReleaseSet operator-(ReleaseSet other) const {
    return {low & ~other.low, high & ~other.high};
  }
  bool operator==(const ReleaseSet&) const = default;

  // Iterates from the oldest member; the set serves as its own iterator.
  [[nodiscard]] constexpr ReleaseSet begin() const { return *this; }
  [[nodiscard]] static constexpr ReleaseSet end() { return {}; }
  constexpr Release operator*() const { return first(); }
  constexpr ReleaseSet& operator++() { return *this = *this - of(first()); }
};

}  // namespace trainargs
