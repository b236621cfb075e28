#include "secrets/secret_names.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.h"
#include "secrets/secret_tables.h"

namespace trainargs {
namespace {

/// Finds the words in any case and in a single pass. Each letter of each word has a bit, which is
/// set while the text so far ends in the word up to there.
class TellingWords {
 public:
  constexpr TellingWords() {
    unsigned bit = 0;  // past 63, this does not compile
    for (const std::string_view word : secret_tables::kTellingWords) {
      starts_ |= std::uint64_t{1} << bit;
      for (const char letter : word) {
        places_.at(static_cast<std::size_t>(letter)) |= std::uint64_t{1} << bit;
        places_.at(static_cast<std::size_t>(letter) - ('a' - 'A')) |= std::uint64_t{1} << bit;
        ++bit;
      }
      ends_ |= std::uint64_t{1} << (bit - 1);
    }
  }

  [[nodiscard]] std::size_t find(std::string_view text, std::size_t at) const {
#pragma GCC unroll 4
    for (std::uint64_t matched = 0; at < text.size(); ++at) {
      matched = ((matched << 1U) | starts_) & places_[static_cast<unsigned char>(text[at])];
      if ((matched & ends_) != 0) break;
    }
    return at;
  }

 private:
  std::array<std::uint64_t, 256> places_{};
  std::uint64_t starts_ = 0;
  std::uint64_t ends_ = 0;
};

/// Most keys are told from every secret's name by their last three letters.
bool ends_like_a_secret(std::string_view name) {
  if (name.size() < 3) return false;
  const auto small = [&](std::size_t from_end) { return name[name.size() - from_end] | ' '; };
  return std::ranges::any_of(secret_tables::kLastLetters, [&](std::string_view letters) {
    return small(1) == letters[2] && small(2) == letters[1] && small(3) == letters[0];
  });
}

}  // namespace

Secrecy secrecy_of(std::string_view name) {
  // HF_TOKEN_2
  while (!name.empty() && (is_digit(name.back()) || name.back() == '_')) name.remove_suffix(1);
  if (!ends_like_a_secret(name)) return Secrecy::none;
  std::string letters = lower(name);
  std::erase_if(letters, [](char c) { return c == '_' || c == '-'; });
  const auto ends_it = [&](std::string_view ending) { return letters.ends_with(ending); };
  if (std::ranges::any_of(secret_tables::kAlwaysSecret, ends_it)) return Secrecy::always;
  if (letters == "token") return Secrecy::if_drawn;
  return std::ranges::any_of(secret_tables::kSecretIfRandom, ends_it) ? Secrecy::if_random
                                                                      : Secrecy::none;
}

std::size_t find_telling_word(std::string_view text, std::size_t from) {
  static constexpr TellingWords kTelling;
  return kTelling.find(text, from);
}

}  // namespace trainargs
