#include "value/secrets.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "value/text.h"
#include "value/utf8.h"

namespace trainargs {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

struct Range {
  std::size_t begin = kNone;
  std::size_t end = kNone;
};

/// The next Hub token, by its look alone.
Range find_token(std::string_view text, std::size_t from) {
  constexpr std::size_t kShortestBody = 24;
  if (text.size() < kShortestBody) return {};
  const std::string_view starts = text.substr(0, text.size() - kShortestBody);
  for (std::size_t at = starts.find('_', from); at != kNone; at = starts.find('_', at + 1)) {
    for (const std::string_view prefix : {"hf", "api_org"}) {
      if (!text.substr(0, at).ends_with(prefix)) continue;
      std::size_t end = at + 1;
      while (end < text.size() && (is_letter(text[end]) || is_digit(text[end]))) ++end;
      if (end - at > kShortestBody) return {at - prefix.size(), end};
    }
  }
  return {};
}

/// The next password in a URL: scheme://user:password@host.
Range find_url_password(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find("://", from); at != kNone; at = text.find("://", at + 1)) {
    const std::size_t end = text.find_first_of("@/ \"'\n", at + 3);
    if (end == kNone || text[end] != '@') continue;
    const std::size_t colon = text.substr(0, end).find(':', at + 3);
    if (colon != kNone && colon + 1 < end && text[colon + 1] != '$') return {colon + 1, end};
  }
  return {};
}

bool holds_secret(std::string_view text) {
  return find_token(text, 0).begin != kNone || find_url_password(text, 0).begin != kNone;
}

/// $NAME, ${...} or {{...}}: it says where the secret is, not what.
bool is_reference(std::string_view text) {
  if (text.starts_with("${") || text.starts_with("{{")) return text.ends_with('}');
  return text.size() > 1 && text[0] == '$' && std::ranges::all_of(text.substr(1), [](char c) {
           return is_upper(c) || is_digit(c) || c == '_';
         });
}

bool is_placeholder(std::string_view text) {
  return (text.starts_with('<') && text.ends_with('>')) || is_reference(text) ||
         among({"none", "null", "true", "false"}, lower(text));
}

class Withholder {
 public:
  explicit Withholder(Diagnostics& findings) : findings_(findings) {}

  void visit(Value& value, bool under_secret_key) {
    if (Mapping* mapping = value.mapping()) {
      mask_keys(*mapping);
      for (Entry& entry : *mapping) {
        if (entry.value.is_null() || entry.value.boolean() || entry.value.number()) continue;
        path_.push_back(entry.key);
        visit(entry.value, is_secret_key(entry.key));
        path_.pop_back();
      }
    } else if (List* list = value.list()) {
      for (Value& item : *list) visit(item, under_secret_key);
    } else if (value.gap()) {
      if (holds_secret(value.gap()->label)) withhold(value);
    } else if (under_secret_key && value.string() && is_placeholder(value.text()) &&
               !holds_secret(value.text())) {
      value = Value(Gap{Gap::Kind::placeholder, "placeholder"}).at(value.span());
    } else if (value.string() && value.truthy() &&
               (under_secret_key || holds_secret(value.text()))) {
      withhold(value);
    }
  }

  /// A secret without a telltale look may have been copied to a key with an innocent name.
  void withhold_copies(Value& value) {
    if (secrets_.empty()) return;
    if (Mapping* mapping = value.mapping()) {
      for (Entry& entry : *mapping) {
        path_.push_back(entry.key);
        withhold_copies(entry.value);
        path_.pop_back();
      }
    } else if (List* list = value.list()) {
      for (Value& item : *list) withhold_copies(item);
    } else if (std::ranges::any_of(secrets_, [&](const std::string& secret) {
                 // Unlike find, memmem takes linear time.
                 const std::string_view text = value.text();
                 return text.size() >= secret.size() &&
                        memmem(text.data(), text.size(), secret.data(), secret.size()) != nullptr;
               })) {
      withhold(value);
    }
  }

 private:
  static void mask_keys(Mapping& mapping) {
    bool changed = false;
    for (Entry& entry : mapping) {
      if (!holds_secret(entry.key)) continue;
      entry.key = masked(entry.key);
      changed = true;
    }
    if (changed) merge_duplicates(mapping);
  }

  void withhold(Value& value) {
    constexpr std::size_t kShortestTracked = 8;
    constexpr std::size_t kMostTracked = 8;
    if (value.text().size() >= kShortestTracked && secrets_.size() < kMostTracked) {
      secrets_.emplace_back(value.text());
    }
    report(value.span());
    value = Value(Gap{Gap::Kind::secret, "withheld"}).at(value.span());
  }

  void report(const Span& span) {
    constexpr std::size_t kLongestKey = 100;
    constexpr std::size_t kMostReported = 1000;
    if (++reported_ > kMostReported) return;
    std::string key;
    for (const std::string_view part : path_) key = dotted(key, shortened(part, kLongestKey));
    findings_
        .warning(Rule::secret_in_file, key, span,
                 concat("`", key, "` holds a secret, which anyone with this file can read"))
        .with_help("revoke it, and pass the new one in the environment (HF_TOKEN for the Hub)");
  }

  Diagnostics& findings_;
  std::vector<std::string_view> path_;
  std::vector<std::string> secrets_;
  std::size_t reported_ = 0;
};

/// Where the quote before `begin` is closed, or else where the line ends.
std::size_t end_of_quoted(std::string_view text, std::size_t begin) {
  const char quote = text[begin - 1];
  std::size_t at = begin;
  for (; at < text.size() && text[at] != '\n'; ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (quote == '"' ? among({"\\\"", "\\\\"}, pair) : pair == "''") {
      ++at;
    } else if (text[at] == quote) {
      break;
    }
  }
  return at;
}

/// Stars out what follows each secret key: `key: x`, `"key": "x"`, `KEY=x`, `--key x`.
void mask_keyed_values(std::string& text) {
  constexpr std::size_t kLongestName = 100;
  const auto in_name = [](char c) { return is_word_character(c) || c == '-'; };
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    while (end < text.size() && in_name(text[end])) ++end;
    const bool is_flag = std::string_view(text).substr(at).starts_with("--");
    const std::string name = with_underscores(text.substr(at, end - at));
    at = end + 1;
    if (!is_secret_key(std::string_view(name).substr(is_flag ? 2 : 0))) continue;
    const std::size_t begin =
        std::min(text.find_first_not_of("\"':= \t\\\r\n|>", end), text.size());
    const std::string_view between = std::string_view(text).substr(end, begin - end);
    if (!is_flag && between.find_first_of(":=") == kNone) continue;
    const bool quoted = begin > end && (text[begin - 1] == '"' || text[begin - 1] == '\'');
    at = quoted ? end_of_quoted(text, begin)
                : std::min(text.find_first_of(" \t\r\n", begin), text.size());
    const std::string_view value = std::string_view(text).substr(begin, at - begin);
    const bool is_next_key =
        value.size() <= kLongestName && (value.ends_with(':') || value.starts_with("--"));
    if (is_next_key && !quoted) {
      at = begin;
    } else if (!value.starts_with('$') && !value.starts_with("null") && !is_placeholder(value)) {
      text.replace(begin, value.size(), value.size(), '*');
    }
  }
}

}  // namespace

bool is_secret_key(std::string_view key) {
  constexpr std::array<std::string_view, 14> kEndings{
      "hub_token",   "hf_token",  "auth_token", "access_token", "api_token", "huggingface_token",
      "wandb_token", "wandb_key", "api_key",    "apikey",       "secret",    "secret_key",
      "access_key",  "password"};
  // Most keys are told from all of these by their last letters.
  if (key.size() < 3 || !among({"ken", "key", "ret", "ord"}, lower(key.substr(key.size() - 3)))) {
    return false;
  }
  const std::string name = lower(key);
  return name == "token" || std::ranges::any_of(kEndings, [&](std::string_view ending) {
           return name.ends_with(ending);
         });
}

void withhold_secrets(Value& root, Diagnostics& findings) {
  Withholder withholder(findings);
  withholder.visit(root, false);
  withholder.withhold_copies(root);
}

std::string masked(std::string_view text) {
  std::string out(text);
  for (const auto find : {find_token, find_url_password}) {
    for (Range at = find(text, 0); at.begin != kNone; at = find(text, at.end)) {
      out.replace(at.begin, at.end - at.begin, at.end - at.begin, '*');
    }
  }
  mask_keyed_values(out);
  return out;
}

}  // namespace trainargs
