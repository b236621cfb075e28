#include "base/json_text.h"
#include "base/text.h"
#include "syntax/editors.h"

namespace trainargs {
namespace {

/// What separates words, with the backslash of a continued line.
constexpr std::string_view kGap = " \t\r\n\\";

std::string shell_word(const Value& value, std::string_view old) {
  if (value.boolean()) return *value.boolean() ? "True" : "False";
  if (!value.string()) return json_line(value);
  if (is_simple_word(value.text())) return quoted_like(old, value.text());
  const bool needs_single = value.text().find_first_of("\"$`\\") != std::string_view::npos;
  return needs_single ? concat("'", value.text(), "'") : concat("\"", value.text(), "\"");
}

Splices replace_in_shell(std::string_view text, const Span& value, const Value& replacement) {
  const std::string_view old = text.substr(value.begin, value.end - value.begin);
  return {{value.begin, value.end, shell_word(replacement, old)}};
}

/// Words go with the gap before them, so that the command goes on or ends as it did.
Splice without_words(std::string_view text, std::size_t begin, std::size_t end) {
  return {text.find_last_not_of(kGap, begin - 1) + 1, end};
}

Splices remove_in_shell(std::string_view text, const Place& place) {
  const Span& key = place.key;
  const Span& value = place.value;
  if (key.begin < 3 || text.substr(key.begin - 2, 2) != "--" || value.begin < key.end) return {};
  const std::size_t begin = key.begin - 2;
  if (!contains(kWhiteSpace, text.substr(begin - 1, 1))) return {};
  const std::string_view between = text.substr(key.end, value.begin - key.end);
  if (between == "=" || between.find_first_not_of(kGap) == std::string_view::npos) {
    return {without_words(text, begin, value.end)};
  }
  // A redirection stands between the flag and its value, and stays.
  return {without_words(text, begin, key.end), without_words(text, value.begin, value.end)};
}

Splices strip(std::string_view text, const Place& place) {
  const bool is_attached = text[place.key.end] == '=';
  return {is_attached ? Splice{place.key.end, place.value.end}
                      : without_words(text, place.value.begin, place.value.end)};
}

Splices add(const Place& after, const Entry& entry) {
  return {{after.value.end, after.value.end,
           concat(" --", entry.key, " ", shell_word(entry.value, ""))}};
}

}  // namespace

constinit const Editor kShellEditor{replace_in_shell, remove_in_shell, strip, add};

}  // namespace trainargs
