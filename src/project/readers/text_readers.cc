// Finds where a shell script or a YAML file reaches into a recipe.
#include <algorithm>

#include "base/not_found.h"
#include "project/index/word_filter.h"
#include "project/readers/readers.h"

namespace trainargs {
namespace {

/// What stands before the offset in its command, which may go over several lines. Nothing if the
/// offset lies in a comment.
std::optional<std::string_view> command_before(std::string_view text, std::size_t at) {
  constexpr std::size_t kLongest = 8192;
  text = text.substr(0, at).substr(at - std::min(at, kLongest));
  std::size_t begin = text.rfind('\n') + 1;
  char quote = 0;
  for (std::size_t i = begin; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && c == '#' && (i == begin || text[i - 1] == ' ' || text[i - 1] == '\t'))
      return std::nullopt;
    if ((c == '"' || c == '\'') && (quote == 0 || quote == c)) quote = quote == 0 ? c : '\0';
  }
  while (text.substr(0, begin).ends_with("\\\n") || text.substr(0, begin).ends_with("\\\r\n"))
    begin = text.rfind('\n', begin - 2) + 1;
  return text.substr(begin);
}

bool runs_a_text_tool(std::string_view command) {
  return contains(command, " -c ") ||
         std::ranges::any_of(split(command, " \t\r\n(`|;&\"'=!"), [](std::string_view word) {
           return among({"yq", "jq", "shyaml", "grep", "egrep", "rg", "sed", "awk", "perl"},
                        last_part(word, '/'));
         });
}

/// OmegaConf's `${a.name}`. Without a dot a script means a variable of its own, if it sets one.
bool is_in_interpolation(std::string_view text, std::string_view before, std::string_view name) {
  const std::size_t open = before.rfind("${");
  return open != kNone && before.find('}', open) == kNone &&
         (before.ends_with('.') || !contains(text, concat(name, "=")));
}

/// Hydra's `name=1`, `+a.name=1` or `~name` as an argument, or `a.name` as a flag or a key.
bool is_override(std::string_view before, std::string_view after) {
  if (before.ends_with('~')) return true;
  if (before.ends_with('.'))
    return after.starts_with('=') || after.starts_with(':') ||
           last_part(before, ' ').starts_with("--");
  if (!after.starts_with('=') || before.ends_with('-')) return false;
  // Before the command's name, it sets a variable.
  const std::vector<std::string_view> words =
      split(before.substr(before.find_last_of(";&|(") + 1), " \t\r\n\\");
  return std::ranges::any_of(words, [](std::string_view word) { return !contains(word, "="); }) &&
         !among({"export", "local", "readonly", "declare", "echo", "then", "else", "do"}, words[0]);
}

}  // namespace

std::vector<Span> find_text_readers(std::string_view text, std::string_view name) {
  std::vector<Span> found;
  for (std::size_t at = find_word(text, name); at != kNone; at = find_word(text, name, at + 1)) {
    const std::optional<std::string_view> before = command_before(text, at);
    if (!before) continue;
    const bool is_flag_or_variable = before->ends_with("--") || before->ends_with('$');
    if (!is_flag_or_variable &&
        (runs_a_text_tool(*before) || is_in_interpolation(text, *before, name) ||
         is_override(*before, text.substr(at + name.size()))))
      found.push_back(span_of(at, at + name.size(), 0));
  }
  return found;
}

}  // namespace trainargs
