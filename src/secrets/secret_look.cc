// Secrets and placeholders that are known by their spelling alone.
#include <algorithm>
#include <array>

#include "base/not_found.h"
#include "base/text.h"
#include "secrets/secret_scan.h"

namespace trainargs {
namespace {

bool is_in_body(char c) { return is_letter(c) || is_digit(c); }

/// A prefix, an underscore, and a long body of letters and digits.
void find_tokens(std::string_view text, std::vector<Sighting>& found) {
  constexpr std::size_t kShortestBody = 24;
  for (std::size_t at = 0; at + kShortestBody < text.size();) {
    // Seen from its end, a body that is too short lets the search leap.
    std::size_t unknown = at + kShortestBody;
    while (unknown > at && is_in_body(text[unknown])) --unknown;
    if (unknown > at) {
      at = unknown;
      continue;
    }
    std::size_t end = at + kShortestBody;
    while (end < text.size() && is_in_body(text[end])) ++end;
    std::string_view before = text.substr(0, at);
    if (before.ends_with('\\')) before.remove_suffix(1);  // Markdown's escape
    for (const std::string_view prefix : {"hf", "api_org", "api\\_org", "ghp"}) {
      if (text[at] != '_' || !before.ends_with(prefix)) continue;
      found.push_back(
          {before.size() - prefix.size(), end, {}, !is_placeholder(text.substr(at, end - at))});
    }
    at = end;
  }
}

/// scheme://user:password@host
void find_url_passwords(std::string_view text, std::vector<Sighting>& found) {
  if (text.find('@') == kNone) return;
  for (std::size_t at = text.find("://"); at != kNone; at = text.find("://", at + 1)) {
    const std::size_t end = text.find_first_of("@/ \"'\n", at + 3);
    if (end == kNone || text[end] != '@') continue;
    const std::size_t colon = text.substr(0, end).find(':', at + 3);
    if (colon == kNone || colon + 1 == end || text[colon + 1] == '$') continue;
    found.push_back({colon + 1, end, {}, !is_placeholder(text.substr(colon + 1, end - colon - 1))});
  }
}

/// $NAME, ${...}, $(...), {{...}} or %NAME%: it says where the secret is, not what.
bool is_reference(std::string_view text) {
  if (text.starts_with("${") || text.starts_with('{')) return text.ends_with('}');
  if (text.starts_with("$(") || text.starts_with("???")) return true;
  if (text.starts_with('%')) return text.ends_with('%');
  return text.size() > 1 && text[0] == '$' && std::ranges::all_of(text.substr(1), [](char c) {
           return is_upper(c) || is_digit(c) || c == '_';
         });
}

bool is_chinese_lead_byte(char c) {
  return static_cast<unsigned char>(c) >= 0xE4U && static_cast<unsigned char>(c) <= 0xE9U;
}

/// "your-key-here", "hf_xxx", "my token".
bool is_instruction(std::string_view text) {
  const std::string small = lower(text);
  if (contains(small, "xxxxx") || small.ends_with("_xxx") || small.ends_with("-xxx") ||
      contains(small, "***") || contains(small, "..."))
    return true;
  bool only_common_words = true;
  for (const std::string_view word : split(small, " _-./:#*?")) {
    if (word.starts_with("your") ||
        among({"here", "insert", "replace", "changeme", "placeholder", "todo", "redacted"}, word)) {
      return true;
    }
    only_common_words =
        only_common_words &&
        (word.find_first_not_of('x') == kNone ||
         among({"none",  "null",     "true",  "false",   "empty",  "dummy",      "my",
                "hf",    "hub",      "wandb", "api",     "access", "auth",       "token",
                "key",   "password", "pass",  "secret",  "openai", "sk",         "read",
                "write", "path",     "to",    "hugging", "face",   "huggingface"},
               word));
  }
  return only_common_words;
}

}  // namespace

// A new ending needs one of the telling words of secret_scan.cc.
bool is_secret_key(std::string_view key) {
  static constexpr std::array<std::string_view, 25> kEndings{
      "hub_token",     "hf_token",      "auth_token",   "access_token",      "api_token",
      "wandb_token",   "session_token", "bearer_token", "huggingface_token", "security_token",
      "refresh_token", "github_token",  "gitlab_token", "modelscope_token",  "hf_write_token",
      "hf_read_token", "swanlab_token", "wandb_key",    "api_key",           "apikey",
      "secret",        "secret_key",    "access_key",   "password",          "account_key"};
  // Most keys are told from all of these by their last letters.
  if (key.size() < 3) return false;
  const auto small = [&](std::size_t from_end) { return key[key.size() - from_end] | ' '; };
  const auto ends_in = [&](std::string_view letters) {
    return small(1) == letters[2] && small(2) == letters[1] && small(3) == letters[0];
  };
  if (!(ends_in("ken") || ends_in("key") || ends_in("ret") || ends_in("ord"))) return false;
  const std::string name = with_underscores(lower(key));
  return name == "token" || std::ranges::any_of(kEndings, [&](std::string_view ending) {
           return name.ends_with(ending);
         });
}

bool is_placeholder(std::string_view text) {
  const bool in_brackets = (text.starts_with('<') && text.ends_with('>')) ||
                           (text.starts_with('[') && text.ends_with(']'));
  const bool names_variable = is_secret_key(text) && std::ranges::all_of(text, [](char c) {
                                return is_upper(c) || c == '_';
                              });
  return in_brackets || names_variable || is_reference(text) || is_instruction(text) ||
         std::ranges::any_of(text, is_chinese_lead_byte);
}

std::vector<Sighting> find_secrets_by_look(std::string_view text) {
  std::vector<Sighting> found;
  find_tokens(text, found);
  find_url_passwords(text, found);
  return found;
}

}  // namespace trainargs
