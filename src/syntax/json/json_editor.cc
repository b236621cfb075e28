#include <algorithm>

#include "base/json_text.h"
#include "base/not_found.h"
#include "base/text.h"
#include "syntax/editors.h"

namespace trainargs {
namespace {

Splices replace_in_json(std::string_view /*text*/, const Span& value, const Value& replacement) {
  return {{value.begin, value.end, json_line(replacement)}};
}

/// A member goes with the comma after it, or if it is the last with the comma before it.
Splices remove_in_json(std::string_view text, const Place& place) {
  const std::size_t begin = place.key.begin - (place.key.form == Form::quoted ? 1 : 0);
  const std::size_t before = begin == 0 ? kNone : text.find_last_not_of(kWhiteSpace, begin - 1);
  const std::size_t after = text.find_first_not_of(kWhiteSpace, place.value.end);
  if (before == kNone || after == kNone) return {};
  if (text[after] == ',') {
    return {{begin, std::min(text.find_first_not_of(kWhiteSpace, after + 1), text.size())}};
  }
  if (text[after] != '}') return {};
  return {{text[before] == ',' ? before : begin, place.value.end}};
}

Splices add_in_json(std::string_view text, const Place& after, const Mapping& entries) {
  std::string added;
  for (const Entry& entry : entries) {
    added += concat(",", gap_like(text, after.key.begin - (after.key.form == Form::quoted ? 1 : 0)),
                    json_line(entry.key), ": ", json_line(entry.value));
  }
  return {{after.value.end, after.value.end, std::move(added)}};
}

}  // namespace

constinit const Editor kJsonEditor{replace_in_json, remove_in_json, add_in_json};

}  // namespace trainargs
