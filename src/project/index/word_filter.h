// Which words a text may have, in a sixteenth of its size.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace trainargs {

/// A Bloom filter of the runs of letters, digits and underscores.
class WordFilter {
 public:
  explicit WordFilter(std::string_view text = {});
  /// False only if the text lacks the word.
  [[nodiscard]] bool may_have(std::string_view word) const;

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
