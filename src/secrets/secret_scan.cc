// Secrets that are known by the name before them. No parser is asked, so that comments, commands
// that we don't read and files that don't parse are covered too.
#include "secrets/secret_scan.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "base/not_found.h"
#include "base/text.h"

namespace trainargs {
namespace {

constexpr std::size_t kLookBack = 200;  // keeps the scan of one long line linear

std::string_view text_before(std::string_view text, std::size_t at) {
  return text.substr(0, at).substr(at - std::min(at, kLookBack));
}

bool in_name(char c) { return is_word_character(c) || c == '-'; }

/// Unlike a word or an expression, it has digits, or capitals amid small letters.
bool looks_drawn(std::string_view value, std::size_t shortest) {
  if (value.size() < shortest || value.find_first_of(" ()[]{}<>$") != kNone) return false;
  const bool mixed = std::ranges::any_of(value.substr(1), is_upper) && upper(value) != value;
  return std::ranges::any_of(value, is_letter) && (mixed || std::ranges::any_of(value, is_digit));
}

bool is_path(std::string_view value) {
  return value.starts_with("~/") || value.starts_with("./") || value.starts_with("../") ||
         (value.starts_with('/') && std::ranges::none_of(value, is_upper));
}

/// The variable of "$NAME" or "${NAME...}"; else empty.
std::string_view variable_in(std::string_view value) {
  if (!value.starts_with('$')) return {};
  value.remove_prefix(value.starts_with("${") ? 2 : 1);
  return {value.begin(), std::ranges::find_if_not(value, is_word_character)};
}

/// Finds the words of which every telling name has one, in any case and in a single pass. Each
/// letter of each word has a bit, which is set while the text so far ends in the word up to there.
class TellingWords {
 public:
  constexpr TellingWords() {
    std::uint64_t bit = 1;
    for (const std::string_view word : {"token", "key", "secret", "password", "login", "bearer"}) {
      starts_ |= bit;
      for (const char letter : word) {
        places_.at(static_cast<std::size_t>(letter)) |= bit;
        places_.at(static_cast<std::size_t>(letter) - ('a' - 'A')) |= bit;
        bit <<= 1U;
      }
      ends_ |= bit >> 1U;
    }
  }

  /// The last letter of the first of them; else the end of the text.
  [[nodiscard]] std::size_t find(std::string_view text, std::size_t at) const {
#pragma GCC unroll 4
    for (std::uint64_t matched = 0; at < text.size(); ++at) {
      matched = ((matched << 1U) | starts_) & places_[static_cast<unsigned char>(text[at])];
      if ((matched & ends_) != 0) break;
    }
    return at;
  }

 private:
  std::array<std::uint64_t, 256> places_{};
  std::uint64_t starts_ = 0;
  std::uint64_t ends_ = 0;
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  std::vector<Sighting> scan() {
    constexpr int kLongestChain = 4;  // A=x; B=$A; --hub_token $B
    for (int round = 0; round < kLongestChain; ++round) {
      const std::size_t known = carriers_.size();
      found_.clear();
      scan_names();
      if (carriers_.size() == known) break;
    }
    return std::move(found_);
  }

 private:
  enum class Link : std::uint8_t { none, blank, comma, equals, colon };

  void skip_to_telling_name() {
    static constexpr TellingWords kTelling;
    std::size_t begin = kTelling.find(text_, at_);
    while (begin < text_.size() && begin > at_ && in_name(text_[begin - 1])) --begin;
    at_ = begin;
  }

  void scan_names() {
    for (at_ = 0; at_ < text_.size();) {
      if (carriers_.empty()) skip_to_telling_name();
      const std::size_t begin = at_;
      while (at_ < text_.size() && in_name(text_[at_])) ++at_;
      const std::string_view name = text_.substr(begin, at_ - begin);
      if (name.empty()) {
        ++at_;
      } else if (is_secret_key(name.substr(name.starts_with("--") ? 2 : 0)) ||
                 carriers_.contains(name)) {
        take_named(name, begin);
      } else if (name == "login" || name == "Bearer") {
        take_announced(name);
      }
    }
  }

  bool take(std::string_view literal) {
    const bool stands_here = text_.substr(at_).starts_with(literal);
    if (stands_here) at_ += literal.size();
    return stands_here;
  }

  bool skip(std::string_view characters) {
    const std::size_t before = at_;
    at_ = std::min(text_.find_first_not_of(characters, at_), text_.size());
    return at_ > before;
  }

  [[nodiscard]] std::size_t end_of_word() const {
    return std::min(text_.find_first_of(" \t\r\n", at_), text_.size());
  }

  /// Passes what stands between a name and its value.
  Link take_link(bool is_flag, bool in_braces) {
    if (in_braces) return take(":-") || take(":=") || take("=") ? Link::equals : Link::none;
    const bool quoted = skip("\\\"'");
    if (take("=")) return Link::equals;
    if (is_flag) {
      const bool is_listed = quoted && take(",");
      while (skip(" \t") || take("\\\n") || take("\\\r\n")) {
      }
      return is_listed ? Link::comma : Link::blank;
    }
    skip(" \t");
    if (take("= ")) return Link::colon;
    if (!take(":")) return Link::none;
    // YAML's tags, anchors and block headers come first, and the value may be on the next line.
    for (skip(" \t"); at_ < text_.size() && contains("!&|>", text_.substr(at_, 1)); skip(" \t")) {
      at_ = end_of_word();
    }
    if (skip("\r\n") && !skip(" \t")) return Link::none;
    return Link::colon;
  }

  /// Where the quote is closed, or else where the line ends.
  [[nodiscard]] std::size_t end_of_quoted(std::string_view quote) const {
    std::size_t end = at_;
    for (; end < text_.size() && text_[end] != '\n' && text_[end] != '\r'; ++end) {
      const std::string_view pair = text_.substr(end, 2);
      if (quote == "\"" ? among({"\\\"", "\\\\"}, pair) : quote == "'" && pair == "''") {
        ++end;
      } else if (text_.substr(end).starts_with(quote)) {
        break;
      }
    }
    return end;
  }

  struct Written {
    Sighting place;
    bool quoted = false;
  };

  std::optional<Written> take_value() {
    for (const std::string_view quote : {"\"", "'", "\\\""}) {
      if (!take(quote)) continue;
      const Written value{{at_, end_of_quoted(quote)}, true};
      at_ = value.place.end;
      return value;
    }
    Sighting place{at_, end_of_word()};
    const std::string_view word = place.in(text_);
    const bool starts_something_else =
        word.size() <= kLookBack &&
        (word.ends_with(':') || word.starts_with("--") || word == "-" || word.starts_with('#') ||
         word.starts_with('{') || word.starts_with('['));
    if (starts_something_else) return std::nullopt;
    at_ = place.end;
    if (!word.starts_with('$') && !word.starts_with('<'))
      place.end = place.begin + (word.find_last_not_of(",;)]}\"'\\") + 1);
    return Written{place};
  }

  /// In a comment or a message, a secret's name is followed by ordinary words.
  [[nodiscard]] bool is_in_prose(std::size_t at) const {
    std::string_view before = text_before(text_, at);
    before.remove_prefix(before.rfind('\n') + 1);
    return trim(before).starts_with('#') || contains(before, " # ") || contains(before, "echo ");
  }

  /// `add_argument("--hub_token", type=str)`, where no value follows the flag.
  [[nodiscard]] bool is_declaration(std::size_t flag) const {
    const std::string_view before = text_before(text_, flag);
    const std::string_view callee = before.substr(0, before.find_last_of("()["));
    return before.substr(callee.size()).starts_with('(') &&
           (callee.ends_with("add_argument") || lower(callee).ends_with("option"));
  }

  bool skip_to_default() {
    constexpr std::string_view kDefault = "default=";
    const std::string_view rest = text_.substr(at_, kLookBack);
    const std::size_t found = rest.substr(0, rest.find(')')).find(kDefault);
    if (found != kNone) at_ += found + kDefault.size();
    return found != kNone;
  }

  void take_named(std::string_view name, std::size_t begin) {
    constexpr std::size_t kShortestDrawn = 8;
    constexpr std::size_t kMostCarriers = 64;
    const bool is_flag = name.starts_with("--");
    const Link link = take_link(is_flag, text_.substr(0, begin).ends_with("${"));
    const bool declares = link == Link::comma && is_declaration(begin);
    if (link == Link::none || (declares && !skip_to_default())) return;
    std::optional<Written> written = take_value();
    if (!written || (declares && !written->quoted)) return;
    Sighting& place = written->place;
    const std::string_view value = place.in(text_);
    if (const std::string_view variable = variable_in(value); !variable.empty()) {
      if (carriers_.size() < kMostCarriers && !is_secret_key(variable)) carriers_.emplace(variable);
      // What follows the variable may be its default.
      if (value.starts_with("${")) at_ = place.begin;
      return;
    }
    if (value.starts_with('$') || value.starts_with('`') || value.starts_with('<') ||
        is_placeholder(value) || is_path(value)) {
      return;
    }
    place.key = name.substr(is_flag ? 2 : 0);
    // In a list of words, what has no quotes may be a variable of the code.
    const bool is_assigned = link == Link::blank || (link == Link::equals && upper(name) == name);
    const bool is_plainly_set = (is_assigned || written->quoted) && lower(place.key) != "token" &&
                                value.find_first_of(" $") == kNone && !is_in_prose(begin);
    place.certain = is_plainly_set || looks_drawn(value, kShortestDrawn);
    found_.push_back(place);
  }

  /// `wandb login --relogin KEY`, `Authorization: Bearer KEY`.
  void take_announced(std::string_view word) {
    constexpr std::size_t kShortestDrawn = 12;
    if (!skip(" \t")) return;
    if (take("--relogin")) skip(" \t");
    const std::size_t resume = at_;
    const std::optional<Written> written = take_value();
    const std::string_view value = written ? written->place.in(text_) : "";
    if (std::ranges::all_of(value, in_name) && looks_drawn(value, kShortestDrawn) &&
        !is_placeholder(value)) {
      found_.push_back({written->place.begin, written->place.end, word});
    } else if (value.size() <= kLookBack) {
      at_ = resume;
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  NameSet carriers_;  // variables whose value goes to a secret's name
  std::vector<Sighting> found_;
};

/// The key or flag that a value follows.
std::string_view name_before(std::string_view text, std::size_t at) {
  std::string_view before = text_before(text, at);
  before = before.substr(0, before.find_last_not_of(" \t\"':=") + 1);
  if (before.ends_with(": str")) before = before.substr(0, before.rfind(':'));  // an annotation
  const std::string_view name(std::find_if_not(before.rbegin(), before.rend(), in_name).base(),
                              before.end());
  return name.substr(name.starts_with("--") ? 2 : 0);
}

}  // namespace

std::vector<Sighting> find_secrets(std::string_view text) {
  std::vector<Sighting> all = Scanner(text).scan();
  for (Sighting& seen : find_secrets_by_look(text)) {
    seen.key = name_before(text, seen.begin);
    all.push_back(seen);
  }
  if (all.empty()) return all;
  std::ranges::stable_sort(all, {}, &Sighting::begin);
  std::vector<Sighting> apart;
  for (const Sighting& seen : all) {
    if (apart.empty() || seen.begin >= apart.back().end) {
      apart.push_back(seen);
    } else {
      apart.back().end = std::max(apart.back().end, seen.end);
      apart.back().certain = apart.back().certain || seen.certain;
    }
  }
  return apart;
}

}  // namespace trainargs
