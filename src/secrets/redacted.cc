#include "secrets/redacted.h"

#include <algorithm>
#include <string_view>

#include "base/json_text.h"
#include "base/not_found.h"
#include "base/text.h"
#include "base/utf8.h"
#include "secrets/secrets.h"

namespace trainargs {
namespace {

/// Whether our own words, numbers and punctuation cannot spell it by chance.
bool is_distinctive(std::string_view secret) {
  constexpr std::size_t kLongestWord = 14;
  if (secret.find_first_not_of("0123456789.e+-") == kNone || contains(secret, "\": ") ||
      contains(secret, "\", ")) {
    return false;
  }
  return std::ranges::any_of(split(secret, " _-."), [](std::string_view word) {
    return word.size() > kLongestWord ||
           std::ranges::any_of(word.substr(1), [](char c) { return c < 'a' || c > 'z'; }) ||
           !is_letter(word[0]);
  });
}

std::string json_escaped(std::string_view text) {
  const std::string quoted = json_line(Value(text));
  return quoted.substr(1, quoted.size() - 2);
}

/// A message quotes only the start of a long value.
void star_out_cut(std::string& text, std::string_view secret) {
  constexpr std::size_t kShortest = 4;
  constexpr std::size_t kLongest = 256;
  for (std::size_t dots = text.find("..."); dots != kNone; dots = text.find("...", dots + 3)) {
    for (std::size_t size = std::min({dots, secret.size(), kLongest}); size >= kShortest; --size) {
      if (text.compare(dots - size, size, secret, 0, size) != 0) continue;
      star_out(text, dots - size, dots);
      break;
    }
  }
}

}  // namespace

Redacted redact(std::string text, const Sources& sources) {
  for (const Source& source : sources) {
    for (const std::string& secret : source.secrets.values) {
      if (!is_distinctive(secret)) continue;
      // A message may quote a value as JSON, and then be escaped itself.
      const std::string quoted = json_escaped(secret);
      for (const std::string& form : {json_escaped(quoted), markdown_text(quoted), quoted,
                                      markdown_text(secret), printable(secret), secret}) {
        star_out(text, form);
        star_out_cut(text, form);
      }
    }
  }
  for (const Sighting& seen : find_secrets_by_look(text)) star_out(text, seen.begin, seen.end);
  return Redacted(std::move(text));
}

}  // namespace trainargs
