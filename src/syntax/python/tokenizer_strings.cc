// Strings. The fields of an f-string hold code, and from Python 3.12 on any quotes.
#include "base/failure.h"
#include "syntax/python/limits.h"
#include "syntax/python/tokenizer.h"

namespace trainargs::python {

bool Tokenizer::take_closing_quote(const Quoting& quoting) {
  const bool line_ends = quoting.quote.size() == 1 && (peek() == '\n' || peek() == '\r');
  if (at_ >= text_.size() || line_ends) {
    fail_syntax(piece_, quoting.begin, "this string is never closed");
  }
  if (peek() != quoting.quote[0] || !text_.substr(at_).starts_with(quoting.quote)) return false;
  at_ += quoting.quote.size();
  return true;
}

void Tokenizer::take_string(std::size_t begin) {
  const std::string_view prefix = text_.substr(begin, at_ - begin);
  const char mark = peek();
  const bool is_triple = peek(1) == mark && peek(2) == mark;
  const Quoting quoting{begin, text_.substr(at_, is_triple ? 3 : 1),
                        prefix.find_first_of("rR") != std::string_view::npos};
  at_ += quoting.quote.size();
  if (prefix.find_first_of("fFtT") != std::string_view::npos) return take_formatted(quoting);
  while (!take_closing_quote(quoting)) {
    if (text_[at_++] == '\\' && !take_line_break()) ++at_;
    while (at_ < text_.size() && text_[at_] != mark && text_[at_] != '\\' && text_[at_] > '\r')
      ++at_;
  }
  emit(TokenKind::string, begin);
}

[[gnu::noinline]] void Tokenizer::take_formatted(const Quoting& quoting) {
  emit(TokenKind::format_begin, quoting.begin);
  while (!take_closing_quote(quoting)) {
    const char c = text_[at_++];
    if (c == '{' && peek() != '{') {
      take_field(quoting);
    } else if (c == '\\' && !quoting.is_raw && peek() == 'N' && peek(1) == '{') {
      at_ += 2;  // a character's name, not a field
    } else if (c == '{' || (c == '\\' && peek() != '{' && !take_line_break())) {
      ++at_;
    }
  }
  emit(TokenKind::format_end, at_);
}

/// From after the opening brace to after the closing one.
void Tokenizer::take_field(const Quoting& quoting) {
  brackets_.push_back(at_ - 1);
  const std::size_t depth = brackets_.size();
  if (depth > limits::kPythonNesting) {
    fail_limit("the depth of nesting", limits::kPythonNesting,
               span_of(at_ - 1, at_, piece_.span.source));
  }
  const auto expression_ends = [&] {
    const char c = peek();
    return c == '}' || c == ':' || ((c == '!' || c == '=') && peek(1) != '=');
  };
  for (skip_blanks(true); brackets_.size() > depth || !expression_ends(); skip_blanks(true)) {
    if (at_ == text_.size()) fail_syntax(piece_, quoting.begin, "this string is never closed");
    take_token();
    if (brackets_.size() < depth) fail_syntax(piece_, at_ - 1, "this bracket closes nothing");
  }
  emit(TokenKind::field_end, at_);
  while (peek() != '}') {  // the conversion and the format, which may have fields too
    if (at_ == text_.size()) fail_syntax(piece_, quoting.begin, "this string is never closed");
    if (text_[at_++] == '{') take_field(quoting);
  }
  ++at_;
  brackets_.pop_back();
}

}  // namespace trainargs::python
