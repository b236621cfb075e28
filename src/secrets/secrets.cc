#include "secrets/secrets.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "base/json_text.h"
#include "base/not_found.h"
#include "base/system/system.h"
#include "base/text.h"
#include "base/utf8.h"
#include "rules/grader.h"
#include "secrets/secret_tables.h"

namespace trainargs {
namespace {

constexpr std::size_t kMostReported = 1000;
constexpr std::size_t kMostTracked = 64;

std::size_t find_part(std::string_view text, std::string_view part, std::size_t from = 0) {
  if (from + part.size() > text.size()) return kNone;
  const std::size_t hit = os::find_linearly(text.substr(from), part);
  return hit == kNone ? kNone : from + hit;
}

void track(Secrets& secrets, std::string_view value) {
  constexpr std::size_t kShortest = 8;
  if (value.size() >= kShortest && secrets.values.size() < kMostTracked &&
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

/// Such as "steps": no key is so short, and a name needs more than letters to give a value.
bool is_short_word(std::string_view text) {
  return text.size() < secret_tables::kShortestKey && std::ranges::all_of(text, is_word_character);
}

/// Spares the search for most keys: a provider's key is longer, and a URL has a colon.
bool may_have_secret_look(const Key& key) {
  return !key.field() && (key.size() >= secret_tables::kShortestKey || key.find(':') != kNone);
}

/// A shorter number is a count or a switch.
bool may_be_passcode(const Value& value) {
  constexpr std::int64_t kSmallest = 10000;
  return value.big_integer() || (value.integer() && *value.integer() >= kSmallest);
}

/// A tracker's log has `hub_token: {value: x}`, and a job's spec `{name: HF_TOKEN, value: x}`.
Secrecy secrecy_of_member(const Mapping& mapping, const Entry& member, Secrecy of_mapping) {
  if (member.key != "value") return secrecy_of(member.key);
  const Entry* name = find_entry(mapping, "name");
  return name ? secrecy_of(name->value.text()) : of_mapping;
}

/// The secrets that a value's text is or holds.
std::vector<std::string> secrets_in(const Value& value, Secrecy secrecy) {
  if (may_be_passcode(value))
    return secrecy == Secrecy::always ? std::vector{json_line(value)} : std::vector<std::string>();
  const Unknown* unknown = value.unknown();
  const std::string_view text = unknown ? unknown->label : value.text();
  if (text.empty() || (secrecy == Secrecy::none && is_short_word(text))) return {};
  const bool is_named = secrecy >= Secrecy::if_drawn;
  const std::string_view whole = trim(unknown ? tagged_text(*unknown) : text);
  const bool is_secret = is_named || (secrecy == Secrecy::if_random && looks_random(whole));
  std::vector<std::string> found;
  if (is_secret && !is_placeholder(whole)) found.emplace_back(whole);
  // The default of a variable or an expression is a secret only under a secret's name.
  const bool has_default = is_named && (unknown ? whole.empty() : text.starts_with("${"));
  const std::string named = has_default ? concat("password=", text) : std::string();
  const std::string_view scanned = has_default ? named : text;
  for (const Sighting& seen : find_secrets(scanned)) {
    // A bare word in an expression is a variable.
    const bool is_variable = has_default && scanned.substr(0, seen.begin) == "password=";
    if (seen.certain && !is_variable) found.emplace_back(seen.in(scanned));
  }
  return found;
}

struct Withheld {
  std::string key;
  Span span;
};

class Withholder {
 public:
  explicit Withholder(Source& source) : source_(source) {}

  void withhold_originals(Value& root) {
    visit(root, Secrecy::none, [this](Value& value, Secrecy secrecy) {
      const std::vector<std::string> found = secrets_in(value, secrecy);
      for (const std::string& secret : found) track(source_.secrets, secret);
      if (!found.empty()) {
        withhold(value, found);
      } else if (secrecy >= Secrecy::if_drawn && !value.text().empty()) {
        value = Value(Unknown{Unknown::Kind::placeholder, "placeholder"}).at(value.span());
      }
    });
  }

  /// A secret without a telltale look may have been copied to a key with an innocent name.
  void withhold_copies(Value& root) {
    if (source_.secrets.values.empty()) return;
    visit(root, Secrecy::none, [this](Value& value, Secrecy /*secrecy*/) {
      const Unknown* unknown = value.unknown();
      if (unknown && unknown->kind >= Unknown::Kind::secret) return;
      const std::string_view text = unknown ? unknown->label : value.text();
      std::vector<std::string> found;
      std::ranges::copy_if(
          source_.secrets.values, std::back_inserter(found),
          [&](const std::string& secret) { return find_part(text, secret) != kNone; });
      if (!found.empty()) withhold(value, found);
    });
  }

  [[nodiscard]] const std::vector<Withheld>& withheld() const { return withheld_; }

 private:
  template <typename Action>
  void visit(Value& value, Secrecy secrecy, const Action& action) {
    if (Mapping* mapping = value.mapping()) {
      mask_keys(*mapping);
      for (Entry& entry : *mapping) {
        if (entry.value.is_plain() && !may_be_passcode(entry.value)) continue;
        path_.push_back(entry.key);
        visit(entry.value, secrecy_of_member(*mapping, entry, secrecy), action);
        path_.pop_back();
      }
    } else if (List* list = value.list()) {
      Secrecy of_flag = Secrecy::none;  // ["--hub_token", x]
      for (Value& item : *list) {
        const bool is_flag = item.text().starts_with("--");
        const Secrecy of_next = is_flag ? secrecy_of(item.text()) : Secrecy::none;
        visit(item, is_flag ? secrecy : std::max(secrecy, of_flag), action);
        of_flag = of_next;
      }
    } else {
      action(value, secrecy);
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

  /// Notes where the secret is written: all of the value if escapes or line breaks change it.
  void note_place(const Span& span, std::string_view secret) {
    if (!span.known || span.end > source_.text.size() || span.begin >= span.end) return;
    const std::string_view written =
        std::string_view(source_.text).substr(span.begin, span.end - span.begin);
    const auto note = [&](std::size_t begin, std::size_t end) {
      source_.secrets.places.push_back(span_of(span.begin + begin, span.begin + end, span.source));
    };
    const std::size_t open = written.find_first_of("\"'");
    const std::size_t close = written.find_last_of("\"'");
    const bool is_code = source_.syntax == Syntax::python;
    if (const std::size_t at = find_part(written, secret); at != kNone) {
      note(at, at + secret.size());
    } else if (open < close && (is_code || (open == 0 && close + 1 == written.size()))) {
      note(open + 1, close);
    } else if (!is_code) {
      note(0, written.size());
    } else {  // a variable, which got it elsewhere
      for (const std::string_view quote : {"'", "\""}) {
        const std::size_t literal = find_part(source_.text, concat(quote, secret, quote));
        if (literal != kNone)
          source_.secrets.places.push_back(span_of(literal + 1, literal + 1 + secret.size(), 0));
      }
    }
  }

  void withhold(Value& value, const std::vector<std::string>& secrets) {
    constexpr std::size_t kLongestKey = 100;
    if (secrets.size() > kMostTracked) {
      source_.secrets.places.push_back(value.span());
    } else {
      for (const std::string& secret : secrets) note_place(value.span(), secret);
    }
    if (withheld_.size() < kMostReported) {
      std::string key;
      for (const std::string_view part : path_) key = dotted(key, shortened(part, kLongestKey));
      withheld_.push_back({std::move(key), value.span()});
    }
    value = Value(Unknown{Unknown::Kind::secret, "withheld"}).at(value.span());
  }

  Source& source_;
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
  for (const Sighting& seen : find_secrets(source)) {
    if (!seen.certain || reported.size() >= kMostReported) continue;
    const std::string_view value = seen.in(source.text);
    const Span span = span_of(seen.begin, seen.end, index);
    const bool is_known = std::ranges::count(source.secrets.values, value) > 0;
    track(source.secrets, value);
    if (is_known || overlaps(reported, span)) continue;
    reported.push_back({with_underscores(masked(seen.key)), span});
  }
}

}  // namespace

void record_secrets(Value& root, Source& source, std::uint8_t index, Diagnostics& findings) {
  Withholder withholder(source);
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
  Source textless{.path = {}, .secrets = {known.values}};
  Withholder withholder(textless);
  withholder.withhold_originals(root);
  withholder.withhold_copies(root);
}

void star_out(std::string& text, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < std::min(end, text.size()); ++at) {
    if (text[at] != '\n' && text[at] != '\r') text[at] = '*';
  }
}

void star_out(std::string& text, std::string_view secret) {
  for (std::size_t at = find_part(text, secret); at != kNone;
       at = find_part(text, secret, at + secret.size())) {
    star_out(text, at, at + secret.size());
  }
}

std::string masked(std::string_view text) {
  std::string out(text);
  for (const Sighting& seen : find_secrets(text)) star_out(out, seen.begin, seen.end);
  return out;
}

std::string masked(const Source& source) {
  std::string out = source.text;
  for (const Sighting& seen : find_secrets(source)) star_out(out, seen.begin, seen.end);
  const std::string_view text = source.text;
  for (const std::string_view secret : source.secrets.values) {
    for (std::size_t at = find_part(text, secret); at != kNone;
         at = find_part(text, secret, at + secret.size())) {
      star_out(out, at, at + secret.size());
    }
  }
  for (const Span& place : source.secrets.places) star_out(out, place.begin, place.end);
  return out;
}

}  // namespace trainargs
