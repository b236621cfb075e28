// Which words a text may have, in a sixteenth of its size.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace trainargs {

/// A Bloom filter of the runs of letters, digits and underscores.
class WordFilter {
 public:
  /// A word, ready to be looked up in many filters.
  struct Probe {
    explicit Probe(std::string_view word);
    std::optional<std::uint64_t> hash;  // none for text that no filter notes
  };

  explicit WordFilter(std::string_view text = {});
  /// False only if the text lacks the word.
  [[nodiscard]] bool may_have(const Probe& word) const;
  [[nodiscard]] bool may_have(std::string_view word) const { return may_have(Probe(word)); }

 private:
  std::vector<std::uint64_t> blocks_;
};

/// The first place from `at` on where the word stands, and is no part of a longer one; else npos.
[[nodiscard]] std::size_t find_word(std::string_view text, std::string_view word,
                                    std::size_t at = 0);

[[nodiscard]] inline bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word) != std::string_view::npos;
}

}  // namespace trainargs
