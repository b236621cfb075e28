// Secrets that are known by their spelling alone.
#include <algorithm>
#include <bitset>

#include "base/not_found.h"
#include "base/system/system.h"
#include "base/text.h"
#include "secrets/secret_scan.h"
#include "secrets/secret_tables.h"

namespace trainargs {
namespace {

using secret_tables::KeyShape;

bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }

/// The backslash is Markdown's, before an underscore.
bool may_be_in_key(char c) {
  return is_word_character(c) || c == '-' || c == '.' || c == '\\' || c == '=';
}

std::size_t pair_number(std::string_view text) {
  return static_cast<unsigned char>(text[0]) % 128U * 128U +
         static_cast<unsigned char>(text[1]) % 128U;
}

bool starts_like_a_key(std::string_view text) {
  static const auto kFirstLetters = [] {
    std::bitset<std::size_t{128} * 128> pairs;
    for (const KeyShape& shape : secret_tables::kKeyShapes) pairs.set(pair_number(shape.prefix));
    return pairs;
  }();
  return kFirstLetters[pair_number(text)];
}

/// `sk-` in "task-" starts nothing, but it does after the escape `\n`.
bool starts_word(std::string_view text, std::size_t at) {
  return at == 0 || !is_letter(text[at - 1]) || (at > 1 && text[at - 2] == '\\');
}

/// What follows the shape's prefix at the start of `text`; empty if that is no key's body.
std::string_view body_of(const KeyShape& shape, std::string_view text) {
  const auto past_escape = [&](std::size_t at) {
    return at + (text.substr(at).starts_with("\\_") ? 1 : 0);
  };
  std::size_t begin = 0;
  for (const char c : shape.prefix) {
    begin = past_escape(begin);
    if (begin == text.size() || text[begin++] != c) return {};
  }
  std::size_t end = begin;
  for (std::size_t next = past_escape(end);
       next < text.size() && (is_alphanumeric(text[next]) || shape.also.find(text[next]) != kNone);
       next = past_escape(end)) {
    end = next + 1;
  }
  while (end > begin && text[end - 1] == '.') --end;
  return end - begin < shape.shortest ? std::string_view() : text.substr(begin, end - begin);
}

/// Returns where to go on.
std::size_t take_key(std::string_view text, std::size_t at, std::vector<Sighting>& found) {
  for (const KeyShape& shape : secret_tables::kKeyShapes) {
    if (shape.prefix[0] != text[at]) continue;
    if (!shape.prefix.ends_with('_') && !starts_word(text, at)) continue;
    const std::string_view body = body_of(shape, text.substr(at));
    if (body.empty()) continue;
    const auto end = static_cast<std::size_t>(body.data() + body.size() - text.data());
    if (looks_drawn(body) && !is_placeholder(body)) found.push_back({at, end});
    return end;
  }
  return at + 1;
}

void find_keys(std::string_view text, std::vector<Sighting>& found) {
  constexpr std::size_t kShortest = secret_tables::kShortestKey;
  for (std::size_t at = 0; at + kShortest <= text.size();) {
    // Seen from its end, a word that is too short lets the search leap.
    std::size_t begin = at + kShortest;
    while (begin > at && may_be_in_key(text[begin - 1])) --begin;
    if (begin > at) {
      at = begin;
      continue;
    }
    std::size_t end = at + kShortest;
    while (end < text.size() && may_be_in_key(text[end])) ++end;
    while (at + kShortest <= end)
      at = starts_like_a_key(text.substr(at)) ? take_key(text, at, found) : at + 1;
    at = end;
  }
}

/// The Base64 lines of a PEM block.
void find_private_keys(std::string_view text, std::vector<Sighting>& found) {
  constexpr std::string_view kHeader = "PRIVATE KEY-----";
  constexpr std::string_view kSpace = " \t\r\n\\";
  constexpr std::size_t kShortest = 40;
  for (std::size_t at = 0; at + kShortest < text.size();) {
    const std::size_t header = os::find_linearly(text.substr(at), kHeader);
    if (header == kNone) return;
    const std::size_t begin = at += header + kHeader.size();
    while (at < text.size() && (is_alphanumeric(text[at]) || contains("+/=", text.substr(at, 1)) ||
                                kSpace.find(text[at]) != kNone)) {
      ++at;
    }
    const Sighting body{std::min(text.find_first_not_of(" \t\r\n", begin), at),
                        text.find_last_not_of(kSpace, at - 1) + 1};
    if (body.end >= body.begin + kShortest &&
        std::ranges::any_of(split(body.in(text), kSpace), looks_random)) {
      found.push_back(body);
    }
  }
}

/// Without what the text around a URL adds to its end, as the brace of `${URL:-https://...}`.
std::string_view url_word(std::string_view text) {
  return text.substr(0, text.find_first_of("{}()[]<>|,\\"));
}

/// Of `scheme://user:password@host/hooks/key?sig=signature`, given without its scheme.
std::vector<std::string_view> secret_parts_of_url(std::string_view url) {
  std::vector<std::string_view> parts;
  const std::string_view authority = url.substr(0, url.find('/'));
  if (const std::size_t at = authority.rfind('@'); at != kNone) {
    const std::string_view user = authority.substr(0, at);
    const std::size_t colon = user.find(':');
    if (colon != kNone && !user.substr(colon + 1).starts_with('$'))
      parts.push_back(user.substr(colon + 1));
    if (looks_random(user.substr(0, colon))) parts.push_back(user.substr(0, colon));
  }
  const std::string_view address = url.substr(0, url.find_first_of("?#"));
  bool is_webhook = false;
  for (const std::string_view word : split(address, "/.")) {
    if (is_webhook && looks_random(url_word(word))) parts.push_back(url_word(word));
    is_webhook = is_webhook || among(secret_tables::kWebhookWords, word);
  }
  for (const std::string_view parameter : split(url.substr(address.size()), "?&#;")) {
    const std::size_t equals = parameter.find('=');
    if (equals == kNone) continue;
    const std::string_view name = parameter.substr(0, equals);
    const std::string_view value = url_word(parameter.substr(equals + 1));
    if (among(secret_tables::kUrlParameters, lower(name))
            ? looks_random(value) || (name != "key" && looks_drawn(value))
            : is_secret_key(name) && looks_drawn(value)) {
      parts.push_back(value);
    }
  }
  return parts;
}

void find_url_secrets(std::string_view text, std::vector<Sighting>& found) {
  for (std::size_t at = text.find("://"); at != kNone; at = text.find("://", at)) {
    at += 3;
    // A URL may hold another, which is taken next.
    std::string_view url = text.substr(at, text.find("://", at) - at);
    url = url.substr(0, url.find_first_of(" \t\r\n\"'`"));
    url = url.substr(0, std::min(url.find("\\n"), url.find_last_not_of('.') + 1));
    for (const std::string_view part : secret_parts_of_url(url)) {
      const auto begin = static_cast<std::size_t>(part.data() - text.data());
      if (!is_placeholder(part)) found.push_back({begin, begin + part.size()});
    }
  }
}

}  // namespace

std::vector<Sighting> find_secrets_by_look(std::string_view text) {
  std::vector<Sighting> found;
  find_keys(text, found);
  find_private_keys(text, found);
  find_url_secrets(text, found);
  return found;
}

}  // namespace trainargs
