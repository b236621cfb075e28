#include "secrets/quoted_text.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/text.h"

namespace trainargs {
namespace {

/// A backslash continues a notebook's command, but not a comment.
std::size_t end_of_command(std::string_view code, std::size_t at) {
  for (; at < code.size() && code[at] != '\n'; ++at) {
    if (code[at] == '\\') at += code.substr(at).starts_with("\\\r\n") ? 2 : 1;
  }
  return std::min(at, code.size());
}

/// `!ls`, `%env A=1` or `files = !ls`.
bool starts_command(std::string_view code, std::size_t at) {
  const std::size_t before = at == 0 ? kNone : code.find_last_not_of(" \t", at - 1);
  return (code[at] == '!' || code[at] == '%') &&
         (before == kNone || code[before] == '\n' || code[before] == '=');
}

/// Of code[at...].
void add_passages(std::string_view code, std::size_t at, std::vector<Passage>& passages) {
  for (; at < code.size(); ++at) {
    const char c = code[at];
    if (c == '"' || c == '\'') {
      const QuotedText quoted = quoted_text_at(code, at).value_or(QuotedText{});
      passages.push_back({quoted.inside, true});
      at = quoted.after - 1;
    } else if (c == '#') {
      passages.push_back({{at, std::min(code.find_first_of("\r\n", at), code.size())}, true});
      at = passages.back().range.end;
    } else if ((c == '!' || c == '%') && starts_command(code, at)) {
      passages.push_back({{at, end_of_command(code, at)}});
      at = passages.back().range.end;
    }
  }
}

}  // namespace

std::optional<QuotedText> quoted_text_at(std::string_view text, std::size_t at) {
  for (const std::string_view quote : {R"(""")", "'''", "\"", "'", "\\\""}) {
    if (!text.substr(at).starts_with(quote)) continue;
    const std::size_t begin = at + quote.size();
    const bool spans_lines = quote.size() == 3;
    std::size_t end = begin;
    for (; end < text.size() && (spans_lines || (text[end] != '\n' && text[end] != '\r')); ++end) {
      if (text[end] == quote[0] && text.substr(end).starts_with(quote))
        return QuotedText{{begin, end}, end + quote.size()};
      if (text[end] == '\\') end += text.substr(end).starts_with("\\\r\n") ? 2 : 1;
    }
    end = std::min(end, text.size());
    return QuotedText{{begin, end}, end};
  }
  return std::nullopt;
}

std::vector<Passage> passages_of(const Source& source) {
  const std::string_view text = source.text;
  if (source.syntax != Syntax::python) return {{{0, text.size()}}};
  std::vector<Passage> passages;
  if (!source.notebook) {
    add_passages(text, 0, passages);
    return passages;
  }
  for (const Cell& cell : source.notebook->cells) {
    if (cell.end > text.size()) break;
    // `%%bash`, `%%writefile`: what follows may be in any syntax.
    if (trim(text.substr(cell.begin, cell.end - cell.begin)).starts_with("%%")) {
      passages.push_back({{cell.begin, cell.end}});
    } else {
      add_passages(text.substr(0, cell.end), cell.begin, passages);
    }
  }
  return passages;
}

}  // namespace trainargs
