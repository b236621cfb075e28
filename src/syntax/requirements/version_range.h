// The versions that a specifier such as ">=4.40,<5" allows.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace trainargs {

/// Version numbers are told apart by major, minor and patch.
class VersionRange {
 public:
  using Number = std::array<int, 3>;
  static constexpr int kLargestPart = 999'999;
  static constexpr Number kBeyondAll{kLargestPart + 1, 0, 0};

  struct Interval {
    Number from;
    Number below;
    bool operator==(const Interval&) const = default;
  };

  /// Allows nothing.
  VersionRange() = default;
  VersionRange(const Number& from, const Number& below);
  [[nodiscard]] static VersionRange any() { return {{}, kBeyondAll}; }

  [[nodiscard]] bool empty() const { return intervals_.empty(); }
  /// In rising order, with gaps between them.
  [[nodiscard]] const std::vector<Interval>& intervals() const { return intervals_; }

  [[nodiscard]] VersionRange operator&(const VersionRange& other) const;
  [[nodiscard]] VersionRange operator|(const VersionRange& other) const;
  bool operator==(const VersionRange&) const = default;

 private:
  std::vector<Interval> intervals_;
};

/// Poetry adds `^4.40`, `~4.40` and `||` to pip's notation, and conda `=4.40` and `|`.
enum class Notation : std::uint8_t { pip, poetry, conda };

/// Nothing if the text is not understood. An empty text allows any version.
[[nodiscard]] std::optional<VersionRange> parse_specifier(std::string_view text, Notation notation);

}  // namespace trainargs
