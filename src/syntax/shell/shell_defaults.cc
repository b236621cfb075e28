#include "syntax/shell/shell_defaults.h"

#include <algorithm>

#include "base/text.h"

namespace trainargs {
namespace {

/// The default of the expansion that the text begins with, if the shell takes it as it stands.
std::optional<std::string_view> literal_default(std::string_view text) {
  const std::optional<DefaultedName> found =
      text.starts_with("${") ? defaulted_name(text.substr(2)) : std::nullopt;
  const std::size_t end = found ? found->rest.find('}') : std::string_view::npos;
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view value = found->rest.substr(0, end);
  if (value.size() > 1 && value.front() == value.back() && among({"\"", "'"}, value.substr(0, 1)))
    value = value.substr(1, value.size() - 2);
  if (value.find_first_of("$`\\\"'{") != std::string_view::npos) return std::nullopt;
  return value;
}

}  // namespace

std::optional<DefaultedName> defaulted_name(std::string_view text) {
  const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_word_character));
  text.remove_prefix(name.size());
  const bool replaces_empty = text.starts_with(':');
  if (replaces_empty) text.remove_prefix(1);
  if (name.empty() || !(text.starts_with('-') || text.starts_with('='))) return std::nullopt;
  return DefaultedName{name, replaces_empty, text.starts_with('='), text.substr(1)};
}

Word with_defaults(const Word& word, std::string_view script) {
  if (word.is_known() || word.offsets.size() != word.text.size()) return word;
  Word filled{"", {}, word.span};
  filled.span.form = Form::block;
  for (std::size_t i = 0; i < word.text.size(); ++i) {
    const std::optional<std::string_view> part =
        word.text[i] == kUnknownPart
            ? literal_default(script.substr(std::min<std::size_t>(word.offsets[i], script.size())))
            : std::string_view(word.text).substr(i, 1);
    if (!part) return word;
    filled.text += *part;
    filled.offsets.resize(filled.text.size(), word.offsets[i]);
  }
  // Such a default leaves the word out, or holds more flags.
  const bool is_a_value =
      !filled.text.empty() && !filled.text.starts_with("--") && !contains(filled.text, " --");
  return is_a_value ? filled : word;
}

}  // namespace trainargs
