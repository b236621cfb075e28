// A hash and a comparison for small tables of names.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace trainargs {

/// Goes by a name's length and its ends, so a table that an input can make large needs another.
[[nodiscard]] inline std::uint32_t quick_hash(std::string_view name) {
  constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  if (name.size() >= sizeof first) {
    std::memcpy(&first, name.data(), sizeof first);
    std::memcpy(&last, name.data() + name.size() - sizeof last, sizeof last);
  } else {
    for (const char c : name) first = (first << 8U) | static_cast<unsigned char>(c);
  }
  const std::uint64_t mixed = ((std::uint64_t{first} << 7U) + last + name.size()) * kGolden;
  return static_cast<std::uint32_t>(mixed >> 32U);
}

/// As `==`, but without the call of memcmp, which costs more than comparing a name.
[[nodiscard]] inline bool quick_equal(std::string_view left, std::string_view right) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  if (left.size() != right.size()) return false;
  const auto same_at = [&](std::size_t at, std::size_t size) {
    return std::memcmp(left.data() + at, right.data() + at, size) == 0;
  };
  if (left.size() < kWord / 2) return left == right;
  if (left.size() < kWord)
    return same_at(0, kWord / 2) && same_at(left.size() - kWord / 2, kWord / 2);
  for (std::size_t at = 0; at + kWord < left.size(); at += kWord) {
    if (!same_at(at, kWord)) return false;
  }
  return same_at(left.size() - kWord, kWord);
}

}  // namespace trainargs
