#include "syntax/shell/shell_lexer.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/text.h"
#include "syntax/shell/shell_arithmetic.h"
#include "syntax/shell/shell_defaults.h"

namespace trainargs {
namespace {

// After a dollar sign.
constexpr std::string_view kOpeners = "({[";
constexpr std::string_view kClosers = ")}]";

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
bool ends_word(char c) { return is_blank(c) || std::string_view("\n;&|()<>").find(c) != kNone; }

std::size_t name_length(std::string_view text) {
  if (text.empty() || is_digit(text[0])) return 0;
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin());
}

/// Of a template's `<OUTPUT_DIR>`, which the shell would take for two redirections; else 0.
std::size_t placeholder_length(std::string_view text) {
  if (!text.starts_with('<')) return 0;
  const auto end = std::find_if_not(text.begin() + 1, text.end(),
                                    [](char c) { return is_word_character(c) || c == '-'; });
  const auto close = static_cast<std::size_t>(end - text.begin());
  const bool is_closed = close > 1 && text.substr(close).starts_with('>');
  const bool ends_there =
      is_closed && (close + 1 == text.size() || !is_word_character(text[close + 1]));
  return ends_there ? close + 1 : 0;
}

}  // namespace

bool ShellLexer::take(std::string_view literal) {
  if (!rest().starts_with(literal[0]) || !rest().starts_with(literal)) return false;
  at_ += literal.size();
  return true;
}

/// A backslash that ends the script continues the line with nothing.
bool ShellLexer::take_continuation() {
  return take("\\\n") || take("\\\r\n") || (rest().size() == 1 && take("\\"));
}

void ShellLexer::fail_unclosed(std::size_t at) const {
  const std::size_t offset = input_.offsets[at];
  throw ReadFailure(Rule::syntax_error,
                    concat("invalid shell: this `", input_.text.substr(at, 1), "` is never closed"),
                    {}, span_of(offset, offset + 1, input_.span.source));
}

bool ShellLexer::advance() {
  while (!rest().empty()) {
    const std::string_view text = rest();
    const bool numbered = is_digit(text[0]) || text[0] == '&';
    if (is_blank(text[0])) {
      ++at_;
    } else if (text[0] == '#') {
      at_ += std::min(text.find('\n'), text.size());
    } else if ((text[0] == '<' && placeholder_length(text) == 0) || text[0] == '>' ||
               (numbered && text.substr(1).starts_with('>'))) {
      at_ += numbered ? 1 : 0;
      skip_redirection();
    } else if (!take_continuation()) {
      return true;
    }
  }
  return false;
}

void ShellLexer::skip_redirection() {
  const bool here_document = !rest().starts_with("<<<") && (take("<<-") || take("<<"));
  at_ += std::min(rest().find_first_not_of("<>&|"), rest().size());
  at_ += std::min(rest().find_first_not_of(" \t"), rest().size());
  if (rest().starts_with('(')) {
    skip_group('(', ')');
    return;
  }
  trace_.redirections.push_back(std::move(take_word(false)[0]));
  if (here_document) here_delimiters_.push_back(trace_.redirections.back().text);
}

void ShellLexer::skip_here_documents() {
  for (const std::string& delimiter : here_delimiters_) {
    for (bool ended = false; !ended && !rest().empty();) {
      const std::string_view line = rest().substr(0, rest().find('\n'));
      ended = trim(line) == delimiter;
      at_ += std::min(line.size() + 1, rest().size());
    }
  }
  here_delimiters_.clear();
}

std::string_view ShellLexer::take_operator() {
  if (rest().starts_with("((")) {
    const std::string_view text = rest();
    skip_group('(', ')');
    return text.substr(0, text.size() - rest().size());
  }
  for (const std::string_view name : {"\n", ";;", ";", "&&", "||", "&", "|", "(", ")"}) {
    if (!take(name)) continue;
    if (name == "\n") skip_here_documents();
    return name;
  }
  return {};
}

std::string ShellLexer::take_assignment() {
  const std::size_t length = name_length(rest());
  const std::string_view after = rest().substr(length);
  if (length == 0 || !(after.starts_with('=') || after.starts_with("+="))) return {};
  std::string taken(rest().substr(0, length + after.find('=') + 1));
  at_ += taken.size();
  return taken;
}

std::size_t ShellLexer::closing_quote(char quote, Escapes escapes) {
  std::size_t end = at_ + 1;
  for (; end < input_.text.size() && input_.text[end] != quote; ++end) {
    if (escapes == Escapes::yes && input_.text[end] == '\\') ++end;
  }
  if (end >= input_.text.size()) fail_unclosed(at_);
  return end;
}

void ShellLexer::skip_group(char open, char close, std::size_t depth) {
  require_depth(depth);
  const std::size_t begin = at_++;
  const bool in_quotes = open == '"';
  while (at_ < input_.text.size() && input_.text[at_] != close) {
    const char c = input_.text[at_];
    if (c == '\\') {
      at_ += 2;
    } else if (rest().starts_with("$(") || (c == open && !in_quotes)) {
      at_ += c == '$' ? 1 : 0;
      skip_group(input_.text[at_], input_.text[at_] == '(' ? ')' : close, depth + 1);
    } else if (c == '"') {
      skip_group(c, c, depth + 1);
    } else if (c == '\'' && open == '(') {
      at_ = closing_quote(c, Escapes::no) + 1;
    } else {
      ++at_;
    }
  }
  if (at_++ >= input_.text.size()) fail_unclosed(begin);
}

void ShellLexer::start_word() {
  if (word_open_) return;
  budget_.spend(1, 0);
  words_.emplace_back();
  word_open_ = true;
}

void ShellLexer::put(char c, std::uint32_t offset) {
  start_word();
  budget_.spend(0, 1);
  words_.back().text += c;
  words_.back().offsets.push_back(offset);
}

void ShellLexer::put_next() {
  put(input_.text[at_], input_.offsets[at_]);
  ++at_;
}

void ShellLexer::substitute(const Word& value, bool split, std::uint32_t expansion) {
  substituted_ = true;
  budget_.spend(1, 0);
  for (std::size_t i = 0; i < value.text.size(); ++i) {
    if (split && (is_blank(value.text[i]) || value.text[i] == '\n')) {
      budget_.spend(0, 1);
      word_open_ = false;
    } else {
      put(value.text[i], value.offsets[i] == kElsewhere ? expansion : value.offsets[i]);
    }
  }
}

/// `$'...'`, whose escapes are left to the shell.
void ShellLexer::take_escaped_string() {
  const std::size_t begin = at_++;
  const std::size_t close = closing_quote('\'', Escapes::yes);
  start_word();
  if (contains(rest().substr(0, close - at_), "\\")) {
    put(kUnknownPart, input_.offsets[begin]);
  } else {
    for (++at_; at_ < close;) put_next();
  }
  at_ = close + 1;
}

void ShellLexer::take_expansion(bool quoted) {
  const std::size_t begin = at_;
  std::string_view name;
  if (rest().starts_with('`')) {
    at_ = closing_quote('`', Escapes::yes) + 1;
  } else if (!quoted && rest().starts_with("$'")) {
    return take_escaped_string();
  } else if (!quoted && rest().starts_with("$\"")) {
    ++at_;  // a string to translate reads as any other
    return;
  } else if (const std::size_t kind = rest().size() > 1 ? kOpeners.find(rest()[1]) : kNone;
             kind != kNone) {
    skip_group(input_.text[++at_], kClosers[kind]);
    if (kOpeners[kind] == '{')
      name = std::string_view(input_.text).substr(begin + 2, at_ - begin - 3);
    const std::string_view whole = std::string_view(input_.text).substr(begin, at_ - begin);
    if (const std::optional<std::int64_t> number = arithmetic_value(whole, variables_)) {
      substituted_ = true;
      for (const char digit : std::to_string(*number)) put(digit, input_.offsets[begin]);
      return;
    }
  } else if (const std::size_t length = name_length(rest().substr(1)); length > 0) {
    name = rest().substr(1, length);
    at_ += length + 1;
  } else if (rest().substr(1, 1).find_first_of("@*#?$!-0123456789") == 0) {
    at_ += 2;
  } else {
    put_next();
    return;
  }
  const bool whole_array = name.ends_with("[@]");
  if (whole_array) name.remove_suffix(3);
  const std::optional<DefaultedName> defaulted = defaulted_name(name);
  if (defaulted) name = defaulted->name;
  const std::vector<Word>* value = variables_.find(std::string(name));
  if (!value || (!whole_array && value->size() != 1) ||
      (defaulted && defaulted->replaces_empty && (value->empty() || value->front().text.empty()))) {
    put(kUnknownPart, input_.offsets[begin]);
    if (defaulted && defaulted->assigns)
      trace_.defaulted.emplace_back(name, Word{{kUnknownPart}, {input_.offsets[begin]}});
    return;
  }
  trace_.followed.push_back(input_.offsets[begin]);
  for (const Word& item : *value) {
    if (&item != value->data() && split_) word_open_ = false;
    if (&item != value->data() && !split_) put(' ', input_.offsets[begin]);
    if (quoted) start_word();
    substitute(item, split_ && !quoted, input_.offsets[begin]);
  }
}

void ShellLexer::take_double_quoted() {
  const std::size_t begin = at_++;
  start_word();
  while (!take("\"")) {
    if (rest().empty()) fail_unclosed(begin);
    if (take_continuation()) continue;
    if (rest()[0] == '$' || rest()[0] == '`') {
      take_expansion(true);
      continue;
    }
    if (rest()[0] == '\\' && rest().substr(1, 1).find_first_of("$`\"\\") == 0) ++at_;
    put_next();
  }
}

std::vector<Word> ShellLexer::take_word(bool split) {
  words_.clear();
  word_open_ = substituted_ = false;
  split_ = split;
  if (!split) start_word();
  const std::size_t begin = at_;
  std::size_t end = at_;
  while (!rest().empty() && (!ends_word(rest()[0]) || placeholder_length(rest()) > 0)) {
    if (take_continuation()) continue;
    const char c = rest()[0];
    if (c == '"') {
      take_double_quoted();
    } else if (c == '\'') {
      start_word();
      const std::size_t close = closing_quote(c, Escapes::no);
      for (++at_; at_ < close;) put_next();
      ++at_;
    } else if (c == '<') {
      put(kUnknownPart, input_.offsets[at_]);
      at_ += placeholder_length(rest());
    } else if (c == '$' || c == '`') {
      take_expansion(false);
    } else {
      if (c == '\\' && rest().size() > 1) ++at_;
      put_next();
    }
    end = at_;
  }
  if (end == begin) return std::move(words_);
  for (Word& word : words_) {
    word.span =
        span_of(input_.offsets[begin], std::max(input_.offsets[begin], input_.offsets[end - 1]) + 1,
                input_.span.source, substituted_ || nested_ ? Form::block : Form::plain);
  }
  return std::move(words_);
}

}  // namespace trainargs
