#include "base/json_text.h"
#include "base/not_found.h"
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
  if (key.begin < 3 || text.substr(key.begin - 2, 2) != "--") return {};
  const std::size_t begin = key.begin - 2;
  if (!contains(kWhiteSpace, text.substr(begin - 1, 1))) return {};
  if (value.begin < key.end) {  // a bare switch stands for its own value
    return value.begin >= begin ? Splices{without_words(text, begin, key.end)} : Splices();
  }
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

Splices add_in_shell(std::string_view text, const Place& after, const Mapping& entries) {
  const std::string gap = gap_like(text, after.key.begin - 2);
  const std::size_t before = text.find_last_not_of(kWhiteSpace, after.key.begin - 3);
  const bool is_continued = gap != " " && before != kNone && text[before] == '\\';
  std::string added;
  for (const Entry& entry : entries) {
    const List* items = entry.value.list();
    added += concat(is_continued ? " \\" : "", gap, "--", entry.key);
    for (const Value& item : items ? *items : List{entry.value})
      added += concat(" ", shell_word(item.mapping() ? Value(json_line(item)) : item, ""));
  }
  return {{after.value.end, after.value.end, std::move(added)}};
}

}  // namespace

constinit const Editor kShellEditor{replace_in_shell, remove_in_shell, add_in_shell, strip, true};

}  // namespace trainargs
