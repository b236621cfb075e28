#include "syntax/python/magics.h"

#include <algorithm>

#include "base/failure.h"
#include "base/not_found.h"
#include "base/text.h"

namespace trainargs::python {
namespace {

/// IPython fills in `{expression}` before the shell sees it. A variable of the same length reads
/// as just as unknown.
void hide_interpolations(std::string& text) {
  for (std::size_t open = text.find('{'); open != kNone; open = text.find('{', open + 1)) {
    const std::size_t close = text.find('}', open);
    if (close == kNone) return;
    text.replace(open, close + 1 - open, close + 1 - open, '_');
    if (open == 0 || text[open - 1] != '$') text[open] = '$';
  }
}

/// The magic as shell text of the same length; empty if it runs no command.
std::string as_shell(std::string_view magic) {
  std::string text(magic);
  if (text.starts_with("%run ")) {
    text[0] = '$';  // as in `$PYTHON train.py`
  } else if (text.starts_with('!') || text.starts_with("%pip ") || text.starts_with("%uv ")) {
    text[0] = ' ';
  } else {
    return text.starts_with('%') || text.starts_with('?') ? "" : text;
  }
  hide_interpolations(text);
  return text;
}

}  // namespace

CellBody body_of(std::string_view code, const Span& cell) {
  using enum CellBody::Language;
  const std::string_view text = code.substr(0, cell.end);
  for (std::size_t begin = cell.begin;;) {
    const std::size_t first = std::min(text.find_first_not_of(" \t\r\n", begin), text.size());
    const std::size_t end = std::min(text.find('\n', first), text.size());
    const std::string_view line = text.substr(first, end - first);
    // Colab allows its `#@title` before a cell's magic.
    if (!line.starts_with("%%") && !line.starts_with('#')) {
      return {python, span_of(begin, cell.end, cell.source)};
    }
    begin = std::min(end + 1, text.size());
    if (line.starts_with('#')) continue;
    const std::vector<std::string_view> words = split(line);
    if (among({"%%capture", "%%time", "%%timeit", "%%prun", "%%wandb"}, words[0])) continue;
    const bool is_shell = among({"%%bash", "%%sh", "%%shell"}, words[0]) ||
                          (words[0] == "%%script" && among({"bash", "sh"}, words.back()));
    const bool writes = among({"%%writefile", "%%file"}, words[0]);
    const Span body = span_of(begin, cell.end, cell.source);
    if (writes && words.back().ends_with(".py")) return {python, body};
    return {is_shell || (writes && words.back().ends_with(".sh")) ? shell : other, body,
            writes ? words.back() : ""};
  }
}

std::vector<Command> commands_of(std::string_view code, const Span& span) {
  std::vector<Command> commands;
  try {
    commands = read_shell(as_shell(code.substr(span.begin, span.end - span.begin)), span.source);
  } catch (const ReadFailure&) {
    return {};
  }
  for (Command& command : commands) {
    for (Word& word : command) {
      word.span.begin += span.begin;
      word.span.end += span.begin;
      for (std::uint32_t& offset : word.offsets) offset += span.begin;
    }
  }
  return commands;
}

std::vector<Word> installed_by(const Command& command) {
  const auto install = std::ranges::adjacent_find(command, [](const Word& tool, const Word& verb) {
    return among({"pip", "pip3"}, last_part(tool.text, '/')) && verb.text == "install";
  });
  std::vector<Word> wanted;
  if (install == command.end()) return wanted;
  for (auto word = install + 2; word != command.end(); ++word) {
    const bool is_value = among({"-r", "-c", "-i", "-f", "-t", "--requirement", "--constraint",
                                 "--index-url", "--extra-index-url", "--find-links", "--target"},
                                (word - 1)->text);
    if (!is_value && !word->text.starts_with('-')) wanted.push_back(*word);
  }
  return wanted;
}

}  // namespace trainargs::python
