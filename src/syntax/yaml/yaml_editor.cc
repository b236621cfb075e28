#include <algorithm>

#include "base/json_text.h"
#include "base/not_found.h"
#include "base/text.h"
#include "syntax/editors.h"
#include "syntax/numbers.h"
#include "syntax/yaml/yaml_scalar.h"

namespace trainargs {
namespace {

std::string spelled(const Value& value, std::string_view old) {
  if (value.real()) {
    const bool keeps_digits = parse_float(old) == *value.real();
    return yaml_float_text(keeps_digits ? std::string(old) : float_text(*value.real()));
  }
  if (!is_simple_word(value.text())) return json_line(value);
  const std::string word = quoted_like(old, value.text());
  const bool is_misread = word == value.text() && resolve_plain_scalar(word) != value;
  return is_misread ? json_line(value) : word;
}

Splices replace(std::string_view text, const Span& value, const Value& replacement) {
  const std::string_view old = text.substr(value.begin, value.end - value.begin);
  Splice splice{value.begin, value.end, spelled(replacement, old)};
  const bool is_block_list = old.starts_with("- ");
  if ((is_block_list || old.starts_with('[')) && contains(old, "#")) return {};  // a comment
  if (is_block_list) {  // the value moves up to its key
    const std::size_t colon = text.find_last_not_of(kWhiteSpace, splice.begin - 1);
    if (colon == kNone || text[colon] != ':') return {};
    const std::size_t line = line_start(text, colon);
    if (contains(text.substr(line, colon - line), "#")) return {};
    splice = {colon + 1, splice.end, concat(" ", splice.text)};
  }
  // Inside brackets a comma would end the value.
  const std::size_t next = text.find_first_not_of(" \t", splice.end);
  if (next != kNone && contains(",}]", text.substr(next, 1)) && contains(splice.text, ",")) {
    splice.text = json_line(replacement);
  }
  return {splice};
}

/// An entry goes only with its whole lines: a comment on one of them would lose its subject.
Splices remove(std::string_view text, const Place& place) {
  const std::size_t begin = place.key.begin - (place.key.form == Form::quoted ? 1 : 0);
  const std::size_t end = place.value.end;
  if (end <= begin || contains(text.substr(begin, end - begin), " #")) return {};
  if (Splices in_braces = kJsonEditor.remove(text, place); !in_braces.empty()) return in_braces;
  const std::size_t line_begin = begin == 0 ? 0 : text.find_last_of("\r\n", begin - 1) + 1;
  const std::size_t line_end = std::min(text.find('\n', end), text.size() - 1) + 1;
  if (!trim(text.substr(line_begin, begin - line_begin)).empty() ||
      !trim(text.substr(end, line_end - end)).empty()) {
    return {};
  }
  return {{line_begin, line_end}};
}

Splices add_in_yaml(std::string_view text, const Place& after, const Mapping& entries) {
  const std::string gap =
      gap_like(text, after.key.begin - (after.key.form == Form::quoted ? 1 : 0));
  const std::size_t next = text.find_first_not_of(kWhiteSpace, after.value.end);
  if (gap == " " || (next != kNone && contains(",}", text.substr(next, 1))))
    return kJsonEditor.add(text, after, entries);
  std::string added;
  for (const Entry& entry : entries)
    added += concat(gap, entry.key, ": ", spelled(entry.value, ""));
  const std::size_t last = text.find_last_not_of(kWhiteSpace, after.value.end - 1);
  const std::size_t end = std::min(text.find_first_of("\r\n", last), text.size());
  return {{end, end, std::move(added)}};
}

}  // namespace

constinit const Editor kYamlEditor{replace, remove, add_in_yaml};

}  // namespace trainargs
