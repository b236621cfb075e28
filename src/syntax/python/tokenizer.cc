#include "syntax/python/tokenizer.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/failure.h"
#include "base/text.h"
#include "syntax/python/limits.h"

namespace trainargs::python {
namespace {

constexpr std::array<bool, 256> kInWord = [] {
  std::array<bool, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c) {
    table[c] = c >= 0x80 || is_word_character(static_cast<char>(c));
  }
  return table;
}();

constexpr std::string_view kNoBreakSpace = "\u00A0";  // web pages have it for a space

bool in_word(char c) { return kInWord[static_cast<unsigned char>(c)]; }

bool is_keyword(Tag word) {
  // clang-format off
  switch (word) {
    case tag("False"): case tag("None"): case tag("True"): case tag("and"): case tag("as"):
    case tag("assert"): case tag("async"): case tag("await"): case tag("break"): case tag("class"):
    case tag("continue"): case tag("def"): case tag("del"): case tag("elif"): case tag("else"):
    case tag("except"): case tag("finally"): case tag("for"): case tag("from"): case tag("global"):
    case tag("if"): case tag("import"): case tag("in"): case tag("is"): case tag("lambda"):
    case tag("nonlocal"): case tag("not"): case tag("or"): case tag("pass"): case tag("raise"):
    case tag("return"): case tag("try"): case tag("while"): case tag("with"): case tag("yield"):
      return true;
    default:
      return false;
  }
  // clang-format on
}

[[gnu::noinline]] bool is_string_prefix(std::string_view word) {
  return word.size() <= 2 &&
         among({"r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt"}, lower(word));
}

}  // namespace

[[gnu::noinline]] void fail_syntax(const Piece& piece, std::size_t at, std::string_view what) {
  throw ReadFailure(Rule::syntax_error, concat("this is not valid Python: ", what), {},
                    span_of(at, at < piece.span.end ? at + 1 : at, piece.span.source));
}

Tokenizer::Tokenizer(const Piece& piece)
    : piece_(piece),
      text_(piece.text.substr(0, piece.span.end)),
      at_(piece.span.begin),
      has_no_break_space_(contains(text_.substr(at_), kNoBreakSpace)) {}

bool Tokenizer::take_line_break() {
  const std::size_t before = at_;
  if (peek() == '\r') ++at_;
  if (peek() == '\n') ++at_;
  return at_ != before;
}

void Tokenizer::skip_to_line_end() {
  std::size_t end = at_;
  while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
  at_ = end;
}

void Tokenizer::skip_blanks(bool across_lines) {
  for (;;) {
    const char c = peek();
    if (c == ' ' || c == '\t' || c == '\f' || (across_lines && (c == '\n' || c == '\r'))) {
      ++at_;
    } else if (c == '#') {
      skip_to_line_end();
    } else if (c == '\\') {
      ++at_;
      if (!take_line_break()) fail_syntax(piece_, at_ - 1, "something follows a `\\`");
    } else {
      return;
    }
  }
}

/// Passes over empty lines, and turns the indentation into tokens. False at the end of the text.
bool Tokenizer::start_line() {
  constexpr std::size_t kTab = 8;
  std::size_t column = 0;
  do {
    std::size_t at = at_;
    for (column = 0; at < text_.size() && (text_[at] == ' ' || text_[at] == '\t'); ++at) {
      column = text_[at] == ' ' ? column + 1 : (column / kTab + 1) * kTab;
    }
    at_ = at;
    skip_blanks(false);
  } while (take_line_break());
  if (at_ == text_.size()) return false;
  if (indents_.empty()) indents_.push_back(piece_.is_ipython ? column : 0);
  if (column > indents_.back()) {
    indents_.push_back(column);
    emit(TokenKind::indent, at_);
  }
  for (; indents_.size() > 1 && column < indents_.back(); indents_.pop_back()) {
    emit(TokenKind::dedent, at_);
  }
  if (column > indents_.back()) fail_syntax(piece_, at_, "the indentation fits no outer block");
  return true;
}

/// A magic starts a line, or follows the `=` or `:` of one.
bool Tokenizer::at_magic(std::size_t first_token) const {
  if (!piece_.is_ipython || !brackets_.empty()) return false;
  if (peek() == '?') return true;
  if (peek() != '!' && peek() != '%') return false;
  return tokens_.size() == first_token || tokens_.back().tag == tag("=") ||
         tokens_.back().tag == tag(":");
}

void Tokenizer::take_magic() {
  const std::size_t begin = at_;
  do {
    skip_to_line_end();
  } while (text_[at_ - 1] == '\\' && take_line_break());
  emit(TokenKind::magic, begin);
}

void Tokenizer::take_line() {
  const std::size_t first_token = tokens_.size();
  for (;; skip_blanks(!brackets_.empty())) {
    if (at_ == text_.size() || peek() == '\n' || peek() == '\r') break;
    if (!at_magic(first_token)) {
      take_token();
      continue;
    }
    if (peek() == '?') tokens_.resize(first_token);  // `name?` only asks for help
    take_magic();
  }
  if (!brackets_.empty()) fail_syntax(piece_, brackets_.back(), "this bracket is never closed");
  emit(TokenKind::newline, at_);
  take_line_break();
}

void Tokenizer::take_token() {
  const char c = peek();
  if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
    take_number();
  } else if (in_word(c)) {
    take_word();
  } else if (c == '"' || c == '\'') {
    take_string(at_);
  } else {
    take_punctuation();
  }
}

void Tokenizer::take_word() {
  const std::size_t begin = at_;
  const std::string_view rest = text_.substr(begin);
  const std::string_view word(rest.begin(),
                              std::ranges::find_if_not(rest, [](char c) { return in_word(c); }));
  if (has_no_break_space_ && contains(word, kNoBreakSpace))
    fail_syntax(piece_, begin + word.find(kNoBreakSpace), "a no-break space (U+00A0) stands here");
  at_ += word.size();
  if ((peek() == '"' || peek() == '\'') && is_string_prefix(word)) return take_string(begin);
  const Tag packed = tag(word);
  emit(is_keyword(packed) ? TokenKind::keyword : TokenKind::name, begin, packed);
}

void Tokenizer::take_number() {
  const std::size_t begin = at_;
  const auto take_digits = [&] {
    while (is_digit(peek()) || peek() == '_') ++at_;
  };
  if (peek() == '0' && std::string_view("xXoObB").find(peek(1)) != std::string_view::npos) {
    while (is_word_character(peek())) ++at_;
    return emit(TokenKind::number, begin);
  }
  take_digits();
  if (peek() == '.') ++at_;
  take_digits();
  const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
  if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) at_ += 1 + sign;
  take_digits();
  if (peek() == 'j' || peek() == 'J') ++at_;
  emit(TokenKind::number, begin);
}

void Tokenizer::take_punctuation() {
  const std::size_t begin = at_;
  const char c = text_[at_++];
  if (c == '(' || c == '[' || c == '{') {
    brackets_.push_back(begin);
  } else if (c == ')' || c == ']' || c == '}') {
    if (brackets_.empty()) fail_syntax(piece_, begin, "this bracket closes nothing");
    brackets_.pop_back();
  } else if (c == '.') {
    if (peek() == '.' && peek(1) == '.') at_ += 2;
  } else if (c == '-' && peek() == '>') {
    ++at_;
  } else if (c != ',' && c != ';' && c != '~') {
    if (peek() == c && (c == '*' || c == '/' || c == '<' || c == '>')) ++at_;
    if (peek() == '=') ++at_;
  }
  emit(TokenKind::punctuation, begin, tag(text_.substr(begin, at_ - begin)));
}

/// Goes to the next line that is no deeper than the block, and closes no bracket.
void Tokenizer::skip_statement(std::size_t begin) {
  brackets_.clear();
  for (at_ = begin, skip_to_line_end(); take_line_break(); skip_to_line_end()) {
    const std::size_t first = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    const bool starts_statement = text_.substr(first, 1).find_first_of(")]}#\r\n") != 0;
    if (starts_statement && first - at_ <= indents_.back()) return;
  }
}

[[gnu::flatten]] std::vector<Token> Tokenizer::run(Faults& faults) {
  constexpr std::size_t kUsualBytesPerToken = 4;
  tokens_.reserve((text_.size() - at_) / kUsualBytesPerToken);
  for (bool goes_on = true; goes_on;) {
    std::optional<std::pair<std::size_t, std::size_t>> line;  // its offset and its first token
    try {
      goes_on = start_line();
      line = {at_, tokens_.size()};
      if (goes_on) take_line();
    } catch (const ReadFailure& failure) {
      const auto [begin, first_token] = line.value_or(std::pair(at_, tokens_.size()));
      if (indents_.empty()) indents_.push_back(0);
      tokens_.resize(first_token);
      skip_statement(begin);
      note_fault(failure, span_of(begin, at_, piece_.span.source), faults);
      emit(TokenKind::keyword, begin, tag("pass"));
      emit(TokenKind::newline, at_);
    }
  }
  for (; indents_.size() > 1; indents_.pop_back()) emit(TokenKind::dedent, at_);
  emit(TokenKind::end, at_);
  return std::move(tokens_);
}

std::vector<Token> tokenize(const Piece& piece, Faults& faults) {
  return Tokenizer(piece).run(faults);
}

void note_fault(const ReadFailure& failure, const Span& skipped, Faults& faults) {
  const Diagnostic& cause = failure.finding();
  if (cause.rule != Rule::syntax_error) throw ReadFailure(cause);
  if (faults.size() == limits::kPythonFaults)
    throw ReadFailure(Rule::syntax_error, faults[0].message, {}, faults[0].at);
  faults.push_back({cause.span, cause.message, skipped});
}

}  // namespace trainargs::python
