// The tokenizer's state. Lines and words are in tokenizer.cc, strings in tokenizer_strings.cc.
#pragma once

#include <string_view>
#include <vector>

#include "syntax/python/tokens.h"

namespace trainargs::python {

class Tokenizer {
 public:
  explicit Tokenizer(const Piece& piece);

  [[nodiscard]] std::vector<Token> run(Faults& faults);

 private:
  struct Quoting {
    std::size_t begin;
    std::string_view quote;
    bool is_raw;
  };

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  void emit(TokenKind kind, std::size_t begin, Tag packed = 0) {
    tokens_.push_back(
        {packed, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_), kind});
  }

  bool take_line_break();
  void skip_to_line_end();
  void skip_blanks(bool across_lines);
  bool start_line();
  void take_line();
  void skip_statement(std::size_t begin);
  [[nodiscard]] bool at_magic(std::size_t first_token) const;
  void take_magic();
  void take_token();
  void take_word();
  void take_number();
  void take_punctuation();

  void take_string(std::size_t begin);
  bool take_closing_quote(const Quoting& quoting);
  void take_formatted(const Quoting& quoting);
  void take_field(const Quoting& quoting);

  const Piece& piece_;
  std::string_view text_;
  std::size_t at_;
  bool has_no_break_space_;
  std::vector<Token> tokens_;
  std::vector<std::size_t> indents_;
  std::vector<std::size_t> brackets_;  // where each open one stands
};

}  // namespace trainargs::python
