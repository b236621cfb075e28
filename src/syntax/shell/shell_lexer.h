#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "syntax/shell/shell.h"
#include "syntax/shell/shell_variables.h"

namespace trainargs {

/// What a lexer meets besides the words that it hands out.
struct ShellTrace {
  std::vector<Word> redirections;
  std::vector<std::uint32_t> followed;  // the offsets of the expansions that were filled in
  std::vector<std::pair<std::string, Word>>
      defaulted;  // by `${NAME:=text}`, and yet to be assigned
};

/// Reads words and operators from shell text, which is a script or the string given to `eval`.
class ShellLexer {
 public:
  ShellLexer(const Word& text, bool nested, const ShellVariables& variables,
             ExpansionBudget& budget, ShellTrace& trace)
      : input_(text), nested_(nested), variables_(variables), budget_(budget), trace_(trace) {}

  /// Skips blanks, comments and redirections; false at the end of the text.
  bool advance();
  /// The control operator or the whole `((...))` at this place, taken; empty if a word stands here.
  std::string_view take_operator();
  /// The text of `NAME=` or `NAME+=` at this place, taken; empty if there is none.
  std::string take_assignment();
  bool take(std::string_view literal);
  /// The words that the next word expands to; just one without `split`.
  std::vector<Word> take_word(bool split);

 private:
  enum class Escapes : std::uint8_t { no, yes };

  [[nodiscard]] std::string_view rest() const { return std::string_view(input_.text).substr(at_); }
  bool take_continuation();
  void skip_redirection();
  void skip_here_documents();
  void skip_group(char open, char close, std::size_t depth = 0);
  std::size_t closing_quote(char quote, Escapes escapes);
  void take_escaped_string();
  void take_double_quoted();
  void take_expansion(bool quoted);
  void substitute(const Word& value, bool split, std::uint32_t expansion);
  void put(char c, std::uint32_t offset);
  void put_next();
  void start_word();
  [[noreturn]] void fail_unclosed(std::size_t at) const;

  const Word& input_;
  bool nested_;
  const ShellVariables& variables_;
  ExpansionBudget& budget_;
  ShellTrace& trace_;
  std::size_t at_ = 0;
  std::vector<std::string> here_delimiters_;
  // The word being read:
  std::vector<Word> words_;
  bool word_open_ = false;
  bool substituted_ = false;
  bool split_ = false;
};

}  // namespace trainargs
