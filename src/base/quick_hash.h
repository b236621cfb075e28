// A hash and a comparison for small tables of names.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace trainargs {

/// Goes by a name's length and its ends, so a table that an input can make large needs another.
[[nodiscard, gnu::always_inline]] constexpr std::uint32_t quick_hash(std::string_view name) {
  constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
  // Compilers make one load of this, and unlike memcpy it can fill a table at compile time.
  const auto four_bytes = [](const char* at) {
    const auto byte = [at](unsigned i) { return std::uint32_t{static_cast<unsigned char>(at[i])}; };
    return byte(0) | byte(1) << 8U | byte(2) << 16U | byte(3) << 24U;
  };
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  if (name.size() >= sizeof first) {
    first = four_bytes(name.data());
    last = four_bytes(name.data() + name.size() - sizeof last);
  } else {
    for (const char c : name) first = (first << 8U) | static_cast<unsigned char>(c);
  }
  const std::uint64_t mixed = ((std::uint64_t{first} << 7U) + last + name.size()) * kGolden;
  return static_cast<std::uint32_t>(mixed >> 32U);
}

/// As `==`, but without the call of memcmp, which costs more than comparing a name.
[[nodiscard, gnu::always_inline]] inline bool quick_equal(std::string_view left,
                                                          std::string_view right) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  const std::size_t size = left.size();
  if (size != right.size()) return false;
  const auto difference_at = [&]<typename Word>(std::size_t at, Word ours) {
    Word theirs = 0;
    std::memcpy(&ours, left.data() + at, sizeof ours);
    std::memcpy(&theirs, right.data() + at, sizeof theirs);
    return ours ^ theirs;
  };
  if (size < kWord / 2 || size > 4 * kWord) return left == right;
  if (size < kWord) return (difference_at(0, 0U) | difference_at(size - kWord / 2, 0U)) == 0;
  // Four words that may overlap cover any of these sizes, with no branch to mispredict.
  const std::size_t last = size - kWord;
  const std::size_t step = last < kWord ? last : kWord;
  constexpr std::uint64_t kZero = 0;
  return (difference_at(0, kZero) | difference_at(step, kZero) | difference_at(last - step, kZero) |
          difference_at(last, kZero)) == 0;
}

}  // namespace trainargs
