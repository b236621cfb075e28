#include "secrets/expression_parts.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/not_found.h"
#include "base/text.h"

namespace trainargs {
namespace {

enum class Role : std::uint8_t { result, argument, condition };

/// Whether a call returns this argument, or stores it as the secret.
bool passes_on(std::string_view callee, std::size_t position, std::string_view keyword) {
  if (!keyword.empty()) {
    return among({"default", "default_factory", "fallback"}, keyword) ||
           (callee == "login" && among({"key", "token"}, keyword));
  }
  switch (position) {
    case 0: return among({"str", "SecretStr", "Field", "save_token"}, callee);
    case 1: return among({"get", "getenv", "pop", "putenv", "setdefault", "setenv"}, callee);
    default: return position == 2 && among({"getattr", "setattr"}, callee);
  }
}

class ExpressionReader {
 public:
  ExpressionReader(std::string_view text, std::size_t at, bool is_code)
      : text_(text), at_(at), is_code_(is_code) {}

  ExpressionParts read() {
    expression(Role::result);
    return std::move(parts_);
  }

 private:
  /// The budget keeps the scan of a file linear, and the stack shallow.
  bool goes_on() { return at_ < text_.size() && --steps_left_ > 0; }

  bool take(std::string_view literal) {
    const bool stands_here = text_.substr(at_).starts_with(literal);
    if (stands_here) at_ += literal.size();
    return stands_here;
  }

  [[nodiscard]] std::string_view next_name() const {
    const std::string_view rest = text_.substr(at_);
    return {rest.begin(), std::ranges::find_if_not(rest, is_word_character)};
  }

  bool take_word(std::string_view word) { return next_name() == word && take(word); }

  void skip_space() {
    const bool passes_lines = is_code_ || depth_ > 0;
    for (;;) {
      at_ = std::min(text_.find_first_not_of(passes_lines ? " \t\r\n" : " \t", at_), text_.size());
      if (!passes_lines) return;
      if (take("#")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (take("\\n\",")) {  // in a notebook's JSON, each line of code is a string
        at_ = std::min(text_.find('"', at_), text_.size() - 1) + 1;
      } else if (!take("\\\n") && !take("\\\r\n")) {
        return;
      }
    }
  }

  void expression(Role role) {
    bool in_condition = false;
    while (goes_on()) {
      const std::size_t results = parts_.results.size();
      operand(in_condition ? Role::condition : role);
      skip_space();
      if (take("==") || take("!=") || take_word("in") || take_word("is") || take_word("not")) {
        parts_.results.resize(results);
        if (!in_condition) role = Role::condition;
      } else if (take("%")) {
        role = std::max(role, Role::argument);
      } else if (take_word("if")) {
        in_condition = true;
      } else if (in_condition && take_word("else")) {
        in_condition = false;
      } else if (!take_word("or") && !take_word("and") && !take("+")) {
        return;
      }
      skip_space();
    }
  }

  void operand(Role role) {
    while (take_word("not") || take_word("in") || take_word("await") || take("lambda:"))
      skip_space();
    if (strings(role)) return trailers(role, {});
    const std::string_view name = next_name();
    at_ += name.size();
    if (name.empty() && take("{")) return items(std::max(role, Role::argument), {});
    if (name.empty() && !take("(") && !take("[")) return;
    if (name.empty()) items(role, {});
    trailers(role, name);
  }

  /// One string, or several that Python joins.
  bool strings(Role role) {
    for (bool any = false;; any = true) {
      const std::size_t before = at_;
      if (any && (is_code_ || depth_ > 0)) skip_space();
      const std::string prefix = lower(next_name().substr(0, 3));
      const bool may_be_prefix = prefix.size() < 3 && prefix.find_first_not_of("rbuf") == kNone;
      const std::optional<QuotedText> quoted =
          may_be_prefix && goes_on() ? quoted_text_at(text_, at_ + prefix.size()) : std::nullopt;
      const bool is_docstring = any && quoted && quoted->after == quoted->inside.end + 3;
      if (!quoted || is_docstring) {
        at_ = before;
        return any;
      }
      const TextRange inside = quoted->inside;
      const bool is_template =
          contains(prefix, "f") && contains(text_.substr(at_, inside.end - at_), "{");
      if (role != Role::condition)
        (role == Role::result && !is_template ? parts_.results : parts_.arguments)
            .push_back(inside);
      at_ = quoted->after;
    }
  }

  /// Attributes, calls and subscripts.
  void trailers(Role role, std::string_view name) {
    while (goes_on()) {
      if (take(".")) {
        name = next_name();
        at_ += name.size();
      } else if (take("(")) {
        items(role, std::exchange(name, {}));
      } else if (take("[")) {
        items(std::max(role, Role::argument), {});
        name = {};
      } else {
        break;
      }
    }
    if (role == Role::result && !name.empty()) parts_.variables.push_back(name);
  }

  std::string_view take_keyword() {
    const std::string_view name = next_name();
    const std::size_t after =
        std::min(text_.find_first_not_of(' ', at_ + name.size()), text_.size());
    if (!text_.substr(after).starts_with('=') || text_.substr(after).starts_with("==")) return {};
    at_ = after + 1;
    skip_space();
    return name;
  }

  /// Up to the closing bracket.
  void items(Role role, std::string_view callee) {
    ++depth_;
    for (std::size_t position = 0; goes_on();) {
      skip_space();
      if (take(")") || take("]") || take("}")) break;
      const std::size_t before = at_;
      const std::string_view keyword = take_keyword();
      const bool is_passed_on = callee.empty() || passes_on(callee, position, keyword);
      expression(is_passed_on ? role : std::max(role, Role::argument));
      if (take(",")) {
        ++position;
      } else if (at_ == before && at_ < text_.size()) {
        ++at_;  // an operator that makes something else of what follows
        role = std::max(role, Role::argument);
      }
    }
    --depth_;
  }

  std::string_view text_;
  std::size_t at_;
  bool is_code_;
  int depth_ = 0;
  int steps_left_ = 400;
  ExpressionParts parts_;
};

}  // namespace

ExpressionParts parts_of_expression(std::string_view text, std::size_t at, bool is_code) {
  return ExpressionReader(text, at, is_code).read();
}

}  // namespace trainargs
