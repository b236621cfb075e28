#include "secrets/secrets.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "base/not_found.h"
#include "base/system/system.h"
#include "base/text.h"
#include "base/utf8.h"
#include "rules/grader.h"

namespace trainargs {
namespace {

constexpr std::size_t kMostReported = 1000;

std::size_t search(std::string_view text, std::string_view part, std::size_t from = 0) {
  if (from + part.size() > text.size()) return kNone;
  const std::size_t hit = os::find_linearly(text.substr(from), part);
  return hit == kNone ? kNone : from + hit;
}

void track(Secrets& secrets, std::string_view value) {
  constexpr std::size_t kShortest = 8;
  constexpr std::size_t kMost = 64;
  if (value.size() >= kShortest && secrets.values.size() < kMost &&
      std::ranges::find(secrets.values, value) == secrets.values.end()) {
    secrets.values.emplace_back(value);
  }
}

/// What a YAML tag is applied to: X of `!secret X`. Empty for any other unknown.
std::string_view tagged_text(const Unknown& unknown) {
  const std::size_t blank = unknown.label.find(' ');
  if (!unknown.label.starts_with('!') || blank == kNone) return {};
  const std::string_view text = std::string_view(unknown.label).substr(blank + 1);
  const bool names_variable = contains(lower(unknown.label.substr(0, blank)), "env");
  return names_variable ? std::string_view() : text;
}

/// Such as "steps": no token is so short, and a name needs more than letters to give a value.
bool is_short_word(std::string_view text) {
  constexpr std::size_t kLongest = 20;
  return text.size() <= kLongest &&
         std::ranges::all_of(text, [](char c) { return is_word_character(c); });
}

/// Spares the search for most keys: a token is longer, and a URL's password ends in an `@`.
bool may_have_secret_look(const Key& key) {
  constexpr std::size_t kShortestToken = 27;
  return !key.field() && (key.size() >= kShortestToken || key.find('@') != kNone);
}

struct Withheld {
  std::string key;
  Span span;
};

class Withholder {
 public:
  explicit Withholder(Secrets& secrets) : secrets_(secrets) {}

  void withhold_originals(Value& root) {
    visit(root, false, [this](Value& value, bool named) { judge(value, named); });
  }

  /// A secret without a telltale look may have been copied to a key with an innocent name.
  void withhold_copies(Value& root) {
    if (secrets_.values.empty()) return;
    visit(root, false, [this](Value& value, bool /*named*/) {
      const std::string_view text = value.text();
      if (std::ranges::any_of(secrets_.values, [&](const std::string& secret) {
            return search(text, secret) != kNone;
          })) {
        withhold(value);
      }
    });
  }

  [[nodiscard]] const std::vector<Withheld>& withheld() const { return withheld_; }

 private:
  template <typename Action>
  void visit(Value& value, bool under_secret_key, const Action& action) {
    if (Mapping* mapping = value.mapping()) {
      mask_keys(*mapping);
      for (Entry& entry : *mapping) {
        if (entry.value.is_plain()) continue;
        path_.push_back(entry.key);
        // A tracker's log has `hub_token: {value: ...}`.
        visit(entry.value, is_secret_key(entry.key) || (under_secret_key && entry.key == "value"),
              action);
        path_.pop_back();
      }
    } else if (List* list = value.list()) {
      for (Value& item : *list) visit(item, under_secret_key, action);
    } else {
      action(value, under_secret_key);
    }
  }

  void judge(Value& value, bool under_secret_key) {
    const std::string_view text = value.unknown() ? value.unknown()->label : value.text();
    if (text.empty() || (!under_secret_key && is_short_word(text))) return;
    bool holds_secret = false;
    // A variable's default is a secret only under a secret's name.
    const std::string named = under_secret_key ? concat("password=", text) : std::string();
    const std::string_view scanned = under_secret_key && text.starts_with("${") ? named : text;
    for (const Sighting& seen : find_secrets(scanned)) {
      if (seen.certain) track(secrets_, seen.in(scanned));
      holds_secret = holds_secret || seen.certain;
    }
    const std::string_view whole = value.unknown() ? tagged_text(*value.unknown()) : text;
    if (under_secret_key && !is_placeholder(whole)) {
      track(secrets_, trim(whole));
      holds_secret = true;
    }
    if (holds_secret) {
      withhold(value);
    } else if (value.string() && (under_secret_key || !find_secrets_by_look(text).empty())) {
      value = Value(Unknown{Unknown::Kind::placeholder, "placeholder"}).at(value.span());
    }
  }

  static void mask_keys(Mapping& mapping) {
    bool changed = false;
    for (Entry& entry : mapping) {
      if (!may_have_secret_look(entry.key) || find_secrets_by_look(entry.key).empty()) continue;
      entry.key = masked(entry.key);
      changed = true;
    }
    if (changed) merge_duplicates(mapping);
  }

  void withhold(Value& value) {
    constexpr std::size_t kLongestKey = 100;
    if (value.span().known) secrets_.places.push_back(value.span());
    if (withheld_.size() < kMostReported) {
      std::string key;
      for (const std::string_view part : path_) key = dotted(key, shortened(part, kLongestKey));
      withheld_.push_back({std::move(key), value.span()});
    }
    value = Value(Unknown{Unknown::Kind::secret, "withheld"}).at(value.span());
  }

  Secrets& secrets_;
  std::vector<std::string_view> path_;
  std::vector<Withheld> withheld_;
};

bool overlaps(const std::vector<Withheld>& reported, const Span& span) {
  return std::ranges::any_of(reported, [&](const Withheld& other) {
    return other.span.begin < span.end && span.begin < other.span.end;
  });
}

/// The secrets of the text that its tree did not show. One that is written twice counts once.
void add_sightings(Source& source, std::uint8_t index, std::vector<Withheld>& reported) {
  for (const Sighting& seen : find_secrets(source.text)) {
    if (!seen.certain || reported.size() >= kMostReported) continue;
    const std::string_view value = seen.in(source.text);
    const Span span = span_of(seen.begin, seen.end, index);
    if (std::ranges::count(source.secrets.values, value) > 0 || overlaps(reported, span)) continue;
    track(source.secrets, value);
    reported.push_back({with_underscores(masked(seen.key)), span});
  }
}

}  // namespace

void record_secrets(Value& root, Source& source, std::uint8_t index, Diagnostics& findings) {
  Withholder withholder(source.secrets);
  withholder.withhold_originals(root);
  std::vector<Withheld> reported = withholder.withheld();
  const std::size_t originals = reported.size();
  add_sightings(source, index, reported);
  withholder.withhold_copies(root);
  for (const Withheld& copy : std::span(withholder.withheld()).subspan(originals)) {
    if (reported.size() < kMostReported && !overlaps(reported, copy.span)) reported.push_back(copy);
  }
  for (Withheld& secret : reported) {
    secret.span.source = index;
    add_graded(findings, {Effect::advice}, Rule::secret_in_file, secret.key, secret.span,
               concat(secret.key.empty() ? "this line" : concat("`", secret.key, "`"),
                      " holds a secret, which anyone with this file can read"))
        .with_help("revoke it, and pass the new one in the environment (HF_TOKEN for the Hub)");
  }
}

void withhold_secrets(Value& root, const Secrets& known) {
  Secrets secrets{known.values};
  Withholder withholder(secrets);
  withholder.withhold_originals(root);
  withholder.withhold_copies(root);
}

void star_out(std::string& text, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < std::min(end, text.size()); ++at) {
    if (text[at] != '\n' && text[at] != '\r') text[at] = '*';
  }
}

void star_out(std::string& text, std::string_view secret) {
  for (std::size_t at = search(text, secret); at != kNone;
       at = search(text, secret, at + secret.size())) {
    star_out(text, at, at + secret.size());
  }
}

std::string masked(std::string_view text) {
  std::string out(text);
  for (const Sighting& seen : find_secrets(text)) star_out(out, seen.begin, seen.end);
  return out;
}

std::string masked(const Source& source) {
  std::string out = masked(source.text);
  for (const std::string& secret : source.secrets.values) star_out(out, secret);
  for (const Span& place : source.secrets.places) {
    const std::size_t end = std::min<std::size_t>(place.end, out.size());
    if (place.begin >= end) continue;
    const std::size_t quote = contains("\"'", source.text.substr(place.begin, 1)) ? 1 : 0;
    star_out(out, place.begin + quote, end - quote);
  }
  return out;
}

}  // namespace trainargs
