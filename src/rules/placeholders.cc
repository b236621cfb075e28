#include "rules/placeholders.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/fsdp_keys.h"

namespace trainargs {
namespace {

bool is_marked_as_placeholder(std::string_view word) {
  const auto is_between = [&](std::string_view left, std::string_view right) {
    return word.size() > left.size() + right.size() && word.starts_with(left) &&
           word.ends_with(right);
  };
  return is_between("__", "__") || is_between("@", "@") || is_between("%", "%") ||
         is_between("<", ">") || contains(upper(word), "PLACEHOLDER");
}

/// Choices and FSDP's words are written in capitals too, so there it is rather a slip.
bool is_name_for_a_value(std::string_view word, const Finding& finding) {
  const bool is_of_fsdp = contains(finding.key, "fsdp") || find_fsdp_key(finding.key);
  return finding.prediction.slot == Prediction::Slot::typed_value && !is_of_fsdp &&
         is_upper(word[0]) && upper(word) == word && std::ranges::all_of(word, is_word_character) &&
         !word_as_boolean(word) && word != "NONE";
}

}  // namespace

bool is_at_placeholder(const Finding& finding, const Sources& sources) {
  if (finding.prediction.slot == Prediction::Slot::none || !finding.span.known ||
      finding.span.source >= sources.size()) {
    return false;
  }
  std::string_view word = text_at(sources, finding.span);
  if (word.size() > 2 && (word[0] == '"' || word[0] == '\'') && word.back() == word[0])
    word = word.substr(1, word.size() - 2);
  const Syntax syntax = sources[finding.span.source].syntax;
  // In a script, a name in capitals has rather lost its `$`.
  if (syntax == Syntax::shell) return is_marked_as_placeholder(word);
  if ((syntax != Syntax::json && syntax != Syntax::yaml) || word.size() < 2) return false;
  const bool is_format_field =
      word[0] == '{' && word.back() == '}' && word.size() > 2 &&
      std::ranges::all_of(word.substr(1, word.size() - 2), is_word_character);
  return is_marked_as_placeholder(word) || word[0] == '$' || is_format_field ||
         is_name_for_a_value(word, finding);
}

}  // namespace trainargs
