// Secrets that are known by the name before them. No parser is asked, so that comments, commands
// that we don't read and files that don't parse are covered too.
#include "secrets/secret_scan.h"

#include <algorithm>
#include <cstdint>
#include <map>

#include "base/not_found.h"
#include "base/text.h"
#include "secrets/expression_parts.h"
#include "secrets/name_links.h"
#include "secrets/quoted_text.h"

namespace trainargs {
namespace {

/// The variable of "$NAME", "${NAME...}" or "${oc.env:NAME...}"; else empty.
std::string_view variable_in(std::string_view value) {
  for (const std::string_view start : {"${oc.env:", "${", "$"}) {
    if (!value.starts_with(start)) continue;
    value.remove_prefix(start.size());
    return {value.begin(), std::ranges::find_if_not(value, is_word_character)};
  }
  return {};
}

/// Outside a Python file: `os.getenv(`, `args.token` or `given or`.
bool starts_like_code(std::string_view text) {
  const auto in_path = [](char c) { return is_word_character(c) || c == '.'; };
  const std::string_view path(text.begin(), std::ranges::find_if_not(text, in_path));
  const std::string_view rest = text.substr(path.size());
  if (path.empty()) return rest.starts_with('(');
  if (looks_random(path)) return false;
  return rest.starts_with('(') || rest.starts_with('[') || rest.starts_with(" or ") ||
         rest.starts_with(" if ") || secrecy_of(path) != Secrecy::none ||
         (path.size() == 1 && (rest.starts_with('"') || rest.starts_with('\'')));
}

/// Cut short, so that the scan of one long line is linear.
std::string_view rest_of_command(std::string_view text) {
  constexpr std::size_t kLongest = 400;
  return text.substr(0, std::min(text.substr(0, kLongest).find_first_of(";&\n"), kLongest));
}

class Scanner {
 public:
  Scanner(std::string_view text, std::vector<Passage> passages)
      : text_(text), passages_(std::move(passages)) {}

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
  /// A name that may be given a secret, and where it stands.
  struct Name {
    std::string_view key;
    TextRange range;
    Secrecy secrecy;
    std::string_view text{};  // up to the end of its string or comment
    bool is_code = false;
    bool in_prose = false;  // where ordinary words follow a secret's name
  };

  /// How plainly a text is the name's value.
  enum class Claim : std::uint8_t { weak, likely, plain };

  void scan_names() {
    for (at_ = 0; at_ < text_.size();) {
      std::size_t begin = carriers_.empty() ? find_telling_word(text_, at_) : at_;
      if (begin == text_.size()) return;
      while (begin > at_ && is_name_character(text_[begin - 1])) --begin;
      for (at_ = begin; at_ < text_.size() && is_name_character(text_[at_]);) ++at_;
      if (at_ == begin) {
        ++at_;
        continue;
      }
      const std::string_view word = text_.substr(begin, at_ - begin);
      const std::string_view key = word.substr(word.starts_with("--") ? 2 : 0);
      const auto carrier = carriers_.find(word);
      const Secrecy secrecy = carrier == carriers_.end() ? secrecy_of(key) : carrier->second;
      if (among({"login", "notebook_login", "Bearer", "save_token"}, word)) {
        take_announced(placed({key, {begin, at_}, Secrecy::always}));
      } else if (secrecy != Secrecy::none) {
        take_named(placed({key, {begin, at_}, secrecy}));
      }
    }
  }

  [[nodiscard]] Name placed(Name name) const {
    const auto passage = std::ranges::upper_bound(passages_, name.range.begin, {},
                                                  [](const Passage& p) { return p.range.end; });
    const bool is_outside = passage == passages_.end() || passage->range.begin > name.range.begin;
    // A string that is nothing but the name is a key or a flag of the code.
    name.is_code = is_outside || (passage->range.begin == name.range.begin &&
                                  passage->range.end == name.range.end && passage->is_prose);
    name.text = name.is_code ? text_ : text_.substr(0, std::max(passage->range.end, at_));
    const std::string_view line = line_before(text_, name.range.begin);
    name.in_prose = !name.is_code && (passage->is_prose || trim(line).starts_with('#') ||
                                      contains(line, " # ") || contains(line, "echo "));
    return name;
  }

  void take_named(const Name& name) {
    const NameLink link = link_after(name.text, name.range, name.is_code);
    if (link.kind == NameLink::Kind::none) return take_neighbour(name);
    const std::string_view rest = name.text.substr(link.value);
    const bool is_quoted =
        rest.starts_with('"') || rest.starts_with('\'') || rest.starts_with("\\\"");
    if (link.kind == NameLink::Kind::expression || is_quoted ||
        (link.kind != NameLink::Kind::blank && starts_like_code(rest))) {
      take_expression(name, link.value);
    } else {
      take_word(name, link);
    }
  }

  /// `setenv HF_TOKEN KEY`, `Authorization: token KEY`.
  void take_neighbour(const Name& name) {
    const std::string_view rest = name.text.substr(at_);
    if (name.is_code || name.secrecy == Secrecy::if_random || !rest.starts_with(' ')) return;
    add_if_random(name, {rest.begin() + 1,
                         std::find_if_not(rest.begin() + 1, rest.end(), is_name_character)});
  }

  void take_expression(const Name& name, std::size_t at) {
    const ExpressionParts parts = parts_of_expression(name.text, at, name.is_code);
    for (const TextRange result : parts.results) {
      // In `read -p "Password: " answer`, the quote closes a string.
      if (contains(" ,)", text_.substr(result.begin, 1))) {
        add_random_words(name, in(result));
      } else {
        weigh(name, result, contains(in(result), " ") ? Claim::likely : Claim::plain);
      }
    }
    for (const TextRange argument : parts.arguments) {
      if (!contains(in(argument), "://")) add_random_words(name, in(argument));
    }
    for (const std::string_view variable : parts.variables) {
      add_if_random(name, variable);  // pasted without its quotes
      // The variable's name may have other uses, as a keyword or in another function.
      if (name.secrecy != Secrecy::if_random && !among({"None", "True", "False"}, variable)) {
        carry(variable, name.secrecy == Secrecy::always ? Secrecy::if_drawn : Secrecy::if_random);
      }
    }
  }

  /// A value without quotes, in a config or a command.
  void take_word(const Name& name, const NameLink& link) {
    const char before = name.range.begin == 0 ? ' ' : text_[name.range.begin - 1];
    const bool in_list = contains("?&;", std::string_view(&before, 1));  // a=1&b=2
    std::string_view word = name.text.substr(link.value);
    if (word.empty() || contains("#{[<", word.substr(0, 1)) || word.starts_with("--")) return;
    if (word.starts_with('$') || word.starts_with('`')) return take_expansion(name, word);
    word = word.substr(0, word.find_first_of(in_list ? " \t\r\n&;\"'" : " \t\r\n"));
    at_ = link.value + word.size();
    if (word.ends_with(':')) return;  // the next key
    word = word.substr(0, word.find("\\n"));
    word = word.substr(0, word.find_last_not_of(",;)]}\"'`\\") + 1);
    weigh(name, {link.value, link.value + word.size()}, claim_of_word(name, link.kind, word));
  }

  [[nodiscard]] Claim claim_of_word(const Name& name, NameLink::Kind link,
                                    std::string_view word) const {
    constexpr std::size_t kLookAhead = 80;
    const std::string_view ahead = name.text.substr(at_, kLookAhead);
    const std::string_view next = trim(ahead.substr(0, ahead.find('\n')));
    const bool is_assigned = link == NameLink::Kind::equals && upper(name.key) == name.key;
    const bool sentence_goes_on =
        !next.empty() && is_letter(next[0]) && !is_assigned && std::ranges::all_of(word, is_letter);
    const bool is_keyword_argument = link == NameLink::Kind::equals && !is_assigned &&
                                     contains(",)", text_.substr(end_of(word), 1)) &&
                                     end_of(word) < text_.size();
    if (sentence_goes_on || is_keyword_argument) return Claim::weak;
    const bool is_flag = text_.substr(name.range.begin).starts_with("--");
    const bool in_command = !name.in_prose || next.starts_with("--");
    return (is_assigned || is_flag) && in_command ? Claim::plain : Claim::likely;
  }

  void weigh(const Name& name, TextRange range, Claim claim) {
    const std::string_view value = in(range);
    if (!name.is_code && (value.starts_with('$') || value.starts_with('`')))
      return take_expansion(name, value);
    if (name.secrecy == Secrecy::if_random) return add_if_random(name, value);
    if (value.starts_with("--") || value.starts_with('<') || is_placeholder(value)) return;
    constexpr std::size_t kShortest = 6;  // "0" and "dev" are for servers that ask for none
    const bool is_plainly_set = name.secrecy == Secrecy::always && claim == Claim::plain &&
                                value.size() >= kShortest && !contains(value, "$");
    const bool certain = is_plainly_set || looks_drawn(value);
    const bool is_text_token = name.secrecy == Secrecy::if_drawn && (name.is_code || name.in_prose);
    if (certain || (claim != Claim::weak && !is_text_token))
      found_.push_back({range.begin, range.end, name.key, certain});
  }

  /// A variable's default is found when the scan comes to the variable's name.
  void take_expansion(const Name& name, std::string_view value) {
    carry(variable_in(value), name.secrecy);
    value = rest_of_command(value);
    if (value.starts_with("${")) {  // ${PREFIX}KEY, ${NAME-KEY}
      value = value.substr(0, value.find(' '));
      const std::size_t after_name = std::min(value.find_first_of("}-"), value.size() - 1);
      add_random_words(name, value.substr(after_name + 1));
    } else if (value.starts_with("$'")) {
      add_random_words(name, value.substr(0, value.find(' ')));
    } else if (value.starts_with("$(") || value.starts_with('`')) {  // $(cat file || echo KEY)
      value = value.substr(0, value.find_first_of(")`", 1));
      add_random_words(name, value.substr(std::min(value.find("echo "), value.size())));
    }
  }

  /// `wandb login --relogin KEY`, `login("KEY")`, `Authorization: Bearer KEY`.
  void take_announced(Name name) {
    constexpr std::size_t kShortest = 12;
    std::string_view rest = name.text.substr(at_);
    if (rest.starts_with('(')) return take_expression(name, name.range.begin);
    if (name.is_code) return;
    const std::string_view line = line_before(text_, name.range.begin);
    if (const std::size_t echo = line.rfind("echo "); echo != kNone && contains(line, "| "))
      add_random_words(name, line.substr(echo));
    if (rest.starts_with(" -")) add_random_words(name, rest_of_command(rest));
    if (!rest.starts_with(' ')) return;
    if (rest.starts_with(" --relogin")) rest.remove_prefix(rest.find('n') + 1);
    rest.remove_prefix(std::min(rest.find_first_not_of(" \"'"), rest.size()));
    if (rest.starts_with('$')) return carry(variable_in(rest), Secrecy::if_drawn);
    const auto in_key = [](char c) { return is_name_character(c) || contains(".+/=~", {&c, 1}); };
    const std::string_view key(rest.begin(), std::ranges::find_if_not(rest, in_key));
    const bool is_key = std::ranges::all_of(key, is_name_character)
                            ? key.size() >= kShortest && looks_drawn(key)
                            : name.key == "Bearer" && looks_random(key);
    if (is_key && !key.starts_with('-')) add(name, key);
  }

  void carry(std::string_view variable, Secrecy secrecy) {
    constexpr std::size_t kMostCarriers = 64;
    if (!variable.empty() && carriers_.size() < kMostCarriers && secrecy_of(variable) < secrecy)
      carriers_.emplace(variable, secrecy);
  }

  void add_if_random(const Name& name, std::string_view value) {
    if (looks_random(value)) add(name, value);
  }

  /// But no file names and hosts, which often have a hash in them.
  void add_random_words(const Name& name, std::string_view text) {
    for (const std::string_view word : split(text, " \t\r\n\"'${}()")) {
      if (!contains(word, ".")) add_if_random(name, word);
    }
  }

  void add(const Name& name, std::string_view value) {
    if (!is_placeholder(value))
      found_.push_back({end_of(value) - value.size(), end_of(value), name.key});
  }

  [[nodiscard]] std::string_view in(TextRange range) const {
    return text_.substr(range.begin, range.end - range.begin);
  }
  [[nodiscard]] std::size_t end_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - text_.data()) + part.size();
  }

  std::string_view text_;
  std::vector<Passage> passages_;
  std::size_t at_ = 0;
  std::map<std::string_view, Secrecy> carriers_;  // variables whose value goes to a secret's name
  std::vector<Sighting> found_;
};

/// The key or flag that a value follows.
std::string_view name_before(std::string_view text, std::size_t at) {
  std::string_view before = line_before(text, at);
  before = before.substr(0, before.find_last_not_of(" \t\"':=") + 1);
  if (before.ends_with(": str")) before = before.substr(0, before.rfind(':'));  // an annotation
  const std::string_view name(
      std::find_if_not(before.rbegin(), before.rend(), is_name_character).base(), before.end());
  return name.substr(name.starts_with("--") ? 2 : 0);
}

std::vector<Sighting> find_in(std::string_view text, std::vector<Passage> passages) {
  std::vector<Sighting> all = Scanner(text, std::move(passages)).scan();
  for (Sighting& seen : find_secrets_by_look(text)) {
    seen.key = name_before(text, seen.begin);
    all.push_back(seen);
  }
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

}  // namespace

std::vector<Sighting> find_secrets(std::string_view text) {
  return find_in(text, {{{0, text.size()}}});
}

std::vector<Sighting> find_secrets(const Source& source) {
  return find_in(source.text, passages_of(source));
}

}  // namespace trainargs
