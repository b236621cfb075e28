#include "secrets/secret_values.h"

#include <algorithm>
#include <string>

#include "base/not_found.h"
#include "base/text.h"
#include "secrets/secret_names.h"
#include "secrets/secret_tables.h"

namespace trainargs {
namespace {

bool is_capital_name(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_upper(c) || is_digit(c) || c == '_'; });
}

/// $NAME, ${...}, $(...), {...}, %NAME% or %s: it says where the secret is, not what.
bool is_reference(std::string_view text) {
  if (text.starts_with("${") || text.starts_with('{')) return text.ends_with('}');
  if (text.starts_with("$(") || text.starts_with("???")) return true;
  if (text.starts_with('%')) return text.ends_with('%') || text == "%s" || text.ends_with(")s");
  return text.size() > 1 && text[0] == '$' && is_capital_name(text.substr(1));
}

bool is_file_name(std::string_view text) {
  return text.starts_with("~/") || text.starts_with("./") || text.starts_with("../") ||
         (text.starts_with('/') && std::ranges::none_of(text, is_upper)) ||
         (contains(text, ".") &&
          among({"pem", "key", "json", "txt", "env", "yaml"}, last_part(text, '.')));
}

bool is_chinese_lead_byte(char c) {
  return static_cast<unsigned char>(c) >= 0xE4U && static_cast<unsigned char>(c) <= 0xE9U;
}

bool is_blanked_out(std::string_view small) {
  return contains(small, "xxxxx") || small.ends_with("_xxx") || small.ends_with("-xxx") ||
         contains(small, "***") || contains(small, "...") || contains(small, "…") ||
         small.ends_with("example") || small.ends_with("examplekey");
}

/// "your-key-here", "my token", "not set".
bool is_instruction(std::string_view small) {
  const std::vector<std::string_view> words = split(small, " _-./:#*?,!$@<>[]()");
  const auto addresses_reader = [](std::string_view word) {
    return word.starts_with("your") || among(secret_tables::kInstructionWords, word);
  };
  const auto is_filler = [](std::string_view word) {
    return word.find_first_not_of('x') == kNone || among(secret_tables::kFillerWords, word);
  };
  // A machine draws tokens and keys, so plain words that speak of one are not one.
  const auto is_plain = [](std::string_view word) {
    constexpr std::size_t kLongestWord = 20;
    return word.size() <= kLongestWord && std::ranges::all_of(word, is_letter);
  };
  const bool describes_one =
      (contains(small, "token") || among(words, "key")) && std::ranges::all_of(words, is_plain);
  return describes_one || std::ranges::any_of(words, addresses_reader) ||
         std::ranges::all_of(words, is_filler);
}

/// Of letters and digits only.
bool is_jumble(std::string_view run) {
  constexpr std::size_t kShortest = 12;
  if (run.size() < kShortest || all_digits(run)) return false;
  const auto kind = [](char c) { return std::pair(is_digit(c), is_upper(c)); };
  std::size_t changes = 0;
  for (std::size_t i = 1; i < run.size(); ++i) changes += kind(run[i]) != kind(run[i - 1]) ? 1 : 0;
  // Three of five drawn characters differ in kind from the one before; in CamelCase, one of three.
  return std::ranges::count_if(run, is_digit) >= 3 || 5 * changes >= 2 * run.size();
}

}  // namespace

bool is_placeholder(std::string_view text) {
  const bool in_brackets = (text.starts_with('<') && text.ends_with('>')) ||
                           (text.starts_with('[') && text.ends_with(']'));
  const bool names_variable = is_secret_key(text) && is_capital_name(text);
  const std::string small = lower(text);
  return in_brackets || names_variable || is_reference(text) || is_file_name(text) ||
         is_blanked_out(small) || is_instruction(small) ||
         std::ranges::any_of(text, is_chinese_lead_byte);
}

bool looks_drawn(std::string_view value) {
  constexpr std::size_t kShortest = 8;
  constexpr std::size_t kLongestWord = 20;
  if (value.size() < kShortest || value.find_first_of(" ()[]{}<>$") != kNone) return false;
  if (value.size() > kLongestWord && std::ranges::all_of(value, is_letter)) return true;
  const bool mixed = std::ranges::any_of(value.substr(1), is_upper) && upper(value) != value;
  return std::ranges::any_of(value, is_letter) && (mixed || std::ranges::any_of(value, is_digit));
}

bool looks_random(std::string_view value) {
  constexpr std::size_t kShortest = 16;
  constexpr std::string_view kSeparators = "_-+/=.:?&%~@";
  const auto may_be_in_key = [&](char c) {
    return is_word_character(c) || kSeparators.find(c) != kNone;
  };
  return value.size() >= kShortest && std::ranges::all_of(value, may_be_in_key) &&
         std::ranges::any_of(split(value, kSeparators), is_jumble);
}

}  // namespace trainargs
