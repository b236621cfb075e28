#include "secrets/name_links.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/text.h"

namespace trainargs {
namespace {

constexpr std::size_t kLookAround = 200;

std::string_view text_before(std::string_view text, std::size_t at) {
  return text.substr(0, at).substr(at - std::min(at, kLookAround));
}

class LinkReader {
 public:
  using Kind = NameLink::Kind;

  LinkReader(std::string_view text, TextRange name, bool is_code)
      : text_(text), name_(name.begin), at_(name.end), is_code_(is_code) {}

  NameLink read() {
    const Kind kind = take_link();
    return {kind, at_};
  }

 private:
  Kind take_link() {
    const std::string_view before = text_.substr(0, name_);
    if (before.ends_with("${"))
      return take(":-") || take(":=") || take("=") ? Kind::equals : Kind::none;
    if (before.ends_with("env:")) return take_omegaconf_default();
    const bool is_flag = text_.substr(name_).starts_with("--");
    const bool quoted = take("\"") || take("'") || take("\\\"");
    if (quoted && back_to_callee()) return Kind::expression;
    if (is_flag) return take_after_flag(quoted);
    if (quoted && !take("]")) take(" ]");
    const bool spaced = skip(" \t");
    if (take("==")) return Kind::none;
    if (take("=") || take(":=")) return take_after_equals(spaced);
    if (!take(":") || is_block_header()) return Kind::none;
    if (!quoted && take_annotation()) return Kind::expression;
    if (!is_code_) return take_after_colon();
    skip(" \t\r\n");
    return quoted ? Kind::expression : Kind::none;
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

  bool skip_continued(std::string_view space) {
    const std::size_t before = at_;
    while (skip(space) || take("\\\n") || take("\\\r\n")) {
    }
    return at_ > before;
  }

  [[nodiscard]] bool is_before(std::string_view characters) const {
    return at_ < text_.size() && characters.find(text_[at_]) != kNone;
  }

  /// ${oc.env:NAME,default}
  Kind take_omegaconf_default() {
    if (!take(",")) return Kind::none;
    skip(" ");
    return Kind::equals;
  }

  /// For a quoted name that is an argument: `getenv("NAME", x)`, `add_argument("--name", ...)`.
  bool back_to_callee() {
    const std::string_view before = text_before(text_, name_);
    const std::size_t previous = before.find_last_not_of("\"'\\ \t\r\n");
    const std::size_t bracket = before.find_last_of("()[]{}");
    if (!is_before(",)") || bracket == kNone || before[bracket] != '(' ||
        (previous != bracket && before[previous] != ',')) {
      return false;
    }
    std::size_t callee = bracket;
    while (callee > 0 && is_word_character(before[callee - 1])) --callee;
    if (callee == bracket) return false;
    at_ = name_ - before.size() + callee;
    return true;
  }

  Kind take_after_flag(bool quoted) {
    if (take("=")) return Kind::equals;
    if (quoted && take(",")) {
      skip(" \t\r\n");
      return Kind::expression;
    }
    return !is_code_ && skip_continued(" \t") ? Kind::blank : Kind::none;
  }

  Kind take_after_equals(bool spaced) {
    if (is_code_) {
      skip_continued(" \t\r\n");
      return Kind::expression;
    }
    if (!skip(" \t")) return Kind::equals;
    // To a shell, `NAME= command` sets the variable to nothing.
    return spaced || is_before("\"'") ? Kind::colon : Kind::none;
  }

  /// The colon of `if token:`.
  [[nodiscard]] bool is_block_header() const {
    const std::string_view line = trim(line_before(text_, name_));
    const std::string_view first(line.begin(), std::ranges::find_if_not(line, is_word_character));
    return among({"if", "elif", "while", "for", "case"}, first) && !contains(line, "{");
  }

  /// `Optional[str] = `
  bool take_annotation() {
    const std::string_view rest = text_.substr(at_, kLookAround);
    int depth = 0;
    for (std::size_t i = 0; i < rest.size(); ++i) {
      const char c = rest[i];
      if (c == '=' && depth == 0 && i > 0 && (is_code_ || rest[i - 1] == ' ')) {
        at_ += i + 1;
        skip_continued(" \t");
        return true;
      }
      depth += (c == '[' ? 1 : 0) - (c == ']' ? 1 : 0);
      if (!is_word_character(c) && !contains(depth > 0 ? " .|[],\"" : " .|]", rest.substr(i, 1)))
        break;
    }
    return false;
  }

  /// YAML's tags, anchors and block headers come first, and the value may be on the next line.
  Kind take_after_colon() {
    for (skip(" \t"); is_before("!&|>"); skip(" \t")) {
      const std::size_t size = text_.substr(at_, kLookAround).find_first_of(" \t\r\n");
      if (size == kNone) return Kind::none;
      at_ += size;
    }
    return skip("\r\n") && !skip(" \t") ? Kind::none : Kind::colon;
  }

  std::string_view text_;
  std::size_t name_;
  std::size_t at_;
  bool is_code_;
};

}  // namespace

bool is_name_character(char c) { return is_word_character(c) || c == '-'; }

std::string_view line_before(std::string_view text, std::size_t at) {
  const std::string_view before = text_before(text, at);
  return before.substr(before.rfind('\n') + 1);
}

NameLink link_after(std::string_view text, TextRange name, bool is_code) {
  return LinkReader(text, name, is_code).read();
}

}  // namespace trainargs
