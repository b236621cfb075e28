#include "project/index/word_filter.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/not_found.h"
#include "base/system/system.h"
#include "base/text.h"

namespace trainargs {
namespace {

constexpr unsigned kHalf = 32;
constexpr std::size_t kBlockBits = 64;
constexpr std::size_t kTextPerBlock = 128;
constexpr std::size_t kShortestNoted = 4;  // shorter words are many, and hardly ever asked for

constexpr std::array<std::uint8_t, 256> kIsOfWord = [] {
  std::array<std::uint8_t, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c)
    table[c] = is_word_character(static_cast<char>(c)) ? 1 : 0;
  return table;
}();

struct WordBits {
  std::size_t block;
  std::uint64_t mask;
};

/// Goes by the word's length, its ends and its middle.
std::uint64_t hash_of(std::string_view word) {
  constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
  const std::size_t last = word.size() - kShortestNoted;
  std::uint64_t hash = last;
  for (const std::size_t at : {std::size_t{0}, last / 2, last}) {
    std::uint32_t part = 0;
    std::memcpy(&part, word.data() + at, sizeof part);
    hash = (hash ^ part) * kGolden;
    hash ^= hash >> kHalf;
  }
  return hash;
}

WordBits bits_of(std::uint64_t hash, std::size_t blocks) {
  constexpr unsigned kChoice = 6;  // bits that choose one of a block's
  const auto bit = [&](unsigned i) {
    return std::uint64_t{1} << (hash >> kChoice * i) % kBlockBits;
  };
  return {static_cast<std::size_t>((hash >> kHalf) * blocks >> kHalf),
          bit(0) | bit(1) | bit(2) | bit(3)};
}

}  // namespace

WordFilter::WordFilter(std::string_view text) : blocks_(text.size() / kTextPerBlock + 4) {
  const auto note = [&](std::size_t begin, std::size_t end) {
    if (end - begin < kShortestNoted) return;
    const WordBits bits = bits_of(hash_of({text.data() + begin, end - begin}), blocks_.size());
    blocks_[bits.block] |= bits.mask;
  };
  // Words begin and end by turns. Their edges are listed without a branch, since a branch on each
  // character would be mispredicted twice for each word.
  constexpr std::size_t kChunk = 1024;
  std::array<std::size_t, kChunk + 2> edges{};
  std::size_t count = 0;
  unsigned before = 0;
  for (std::size_t at = 0; at < text.size();) {
    for (const std::size_t end = std::min(at + kChunk, text.size()); at < end; ++at) {
      const unsigned here = kIsOfWord[static_cast<unsigned char>(text[at])];
      edges[count] = at;
      count += here ^ before;
      before = here;
    }
    for (std::size_t i = 0; i + 1 < count; i += 2) note(edges[i], edges[i + 1]);
    if (before != 0) edges[0] = edges[count - 1];
    count = before;
  }
  if (before != 0) note(edges[0], text.size());
}

WordFilter::Probe::Probe(std::string_view word) {
  if (word.size() >= kShortestNoted && std::ranges::all_of(word, is_word_character))
    hash = hash_of(word);
}

bool WordFilter::may_have(const Probe& word) const {
  if (!word.hash) return true;
  const WordBits bits = bits_of(*word.hash, blocks_.size());
  return (blocks_[bits.block] & bits.mask) == bits.mask;
}

std::size_t find_word(std::string_view text, std::string_view word, std::size_t at) {
  for (; !word.empty() && at < text.size(); at += word.size()) {
    const std::size_t offset = os::find_linearly(text.substr(at), word);
    if (offset == kNone) break;
    at += offset;
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_word_character(text[at - 1])) &&
        (end == text.size() || !is_word_character(text[end])))
      return at;
  }
  return kNone;
}

}  // namespace trainargs
