#include "syntax/shell/shell_arithmetic.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "base/text.h"

namespace trainargs {
namespace {

using Operand = std::optional<std::int64_t>;

constexpr std::size_t kLongestExpression = 256;          // which also bounds the recursion
constexpr std::int64_t kLargestOperand = 1'000'000'000;  // so that no product overflows

/// The shell reads a leading zero as octal.
Operand decimal(std::string_view digits) {
  constexpr std::size_t kMostDigits = 9;
  if (digits.empty() || digits.size() > kMostDigits || !all_digits(digits) ||
      (digits.size() > 1 && digits[0] == '0')) {
    return std::nullopt;
  }
  return std::stoll(std::string(digits));
}

Operand combined(Operand left, char sign, Operand right) {
  if (!left || !right || std::max(std::abs(*left), std::abs(*right)) > kLargestOperand)
    return std::nullopt;
  if (sign == '+') return *left + *right;
  if (sign == '-') return *left - *right;
  if (sign == '*') return *left * *right;
  if (*right == 0) return std::nullopt;
  return sign == '/' ? *left / *right : *left % *right;
}

class Calculator {
 public:
  Calculator(std::string_view text, const ShellVariables& variables)
      : rest_(text), variables_(variables) {}

  Operand whole() {
    const Operand value = sum();
    return trim(rest_).empty() ? value : std::nullopt;
  }

 private:
  /// The next character if it is one of these, or else NUL.
  char take(std::string_view characters) {
    rest_ = trim(rest_);
    if (rest_.empty() || characters.find(rest_[0]) == std::string_view::npos) return '\0';
    const char taken = rest_[0];
    rest_.remove_prefix(1);
    return taken;
  }

  Operand sum() {
    Operand value = product();
    while (const char sign = take("+-")) value = combined(value, sign, product());
    return value;
  }

  Operand product() {
    Operand value = operand();
    while (const char sign = take("*/%")) value = combined(value, sign, operand());
    return value;
  }

  Operand operand() {
    if (take("(") != '\0') {
      const Operand value = sum();
      return take(")") != '\0' ? value : std::nullopt;
    }
    const bool is_expanded = take("$") != '\0';
    const bool is_braced = is_expanded && take("{") != '\0';
    const std::string word(rest_.begin(), std::ranges::find_if_not(rest_, is_word_character));
    rest_.remove_prefix(word.size());
    if (word.empty() || (is_braced && take("}") == '\0')) return std::nullopt;
    if (is_digit(word[0])) return is_expanded ? std::nullopt : decimal(word);
    const std::vector<Word>* value = variables_.find(word);
    return value && value->size() == 1 ? decimal(value->front().text) : std::nullopt;
  }

  std::string_view rest_;
  const ShellVariables& variables_;
};

}  // namespace

std::optional<std::int64_t> arithmetic_value(std::string_view expansion,
                                             const ShellVariables& variables) {
  constexpr std::string_view kExpr = "$(expr ";
  if (expansion.size() > kLongestExpression) return std::nullopt;
  if (expansion.starts_with("$((") && expansion.ends_with("))"))
    return Calculator(expansion.substr(3, expansion.size() - 5), variables).whole();
  if (expansion.starts_with("$["))
    return Calculator(expansion.substr(2, expansion.size() - 3), variables).whole();
  if (!expansion.starts_with(kExpr)) return std::nullopt;
  std::string words(expansion.substr(kExpr.size(), expansion.size() - kExpr.size() - 1));
  // expr prints a lone word, such as 2*4, as it is.
  if (split(words).size() < 3) return std::nullopt;
  std::erase(words, '\\');
  return Calculator(words, variables).whole();
}

}  // namespace trainargs
