#include "syntax/shell/line_breaks.h"

#include <algorithm>
#include <iterator>
#include <optional>

#include "base/not_found.h"
#include "base/text.h"
#include "rules/grader.h"

namespace trainargs {
namespace {

/// No program has such a name, so these words belong to the command before.
bool is_loose_end(const Command& command) {
  return command[0].text.starts_with("--") && command[0].span.form == Form::plain;
}

bool names_python_file(const Word& word) { return word.text.ends_with(".py"); }

/// The word that a backslash and a blank make: alone at the end, or with the comment after them.
Command::iterator escaped_blank(Command& command, std::size_t piece, std::string_view text) {
  const auto last_piece = command.begin() + static_cast<std::ptrdiff_t>(piece);
  return std::find_if(last_piece, command.end(), [&](const Word& word) {
    const std::string_view rest = trim(word.text);
    const bool is_all = rest.empty() ? &word == &command.back() : rest.starts_with('#');
    const std::string_view written = text.substr(word.span.begin, 2);
    return is_all && (written == "\\ " || written == "\\\t");
  });
}

/// The first comment between two words, if it alone keeps them apart: a backslash stands before it
/// or ends it, and no line is empty.
std::optional<Span> cutting_comment(const Span& before, const Span& after, std::string_view text) {
  if (after.begin < before.end) return std::nullopt;
  const std::string_view gap = text.substr(before.end, after.begin - before.end);
  std::optional<Span> comment;
  bool is_continued = false;
  for (std::size_t at = 0, end = gap.find('\n'); end != kNone;
       at = end + 1, end = gap.find('\n', at)) {
    const std::string_view line = trim(gap.substr(at, end - at));
    if (line != "\\" && !line.starts_with('#')) return std::nullopt;
    is_continued = is_continued || line.ends_with('\\');
    if (comment || line == "\\") continue;
    const auto begin = static_cast<std::size_t>(line.data() - text.data());
    comment = span_of(begin, begin + line.size(), before.source);
  }
  return is_continued ? comment : std::nullopt;
}

}  // namespace

Diagnostics join_pieces(std::span<Command> commands, std::string_view text) {
  Diagnostics faults;
  Command& command = commands[0];
  std::size_t piece = 1;  // where the last piece begins; a program's name is no faulty break
  bool has_script = std::ranges::any_of(command, names_python_file);
  bool blames_comment = false;
  for (Command& next : commands.subspan(1)) {
    if (!is_loose_end(next) && (has_script || !names_python_file(next[0]))) break;
    if (const auto blank = escaped_blank(command, piece, text); blank != command.end()) {
      add_graded(faults, {Effect::lost_setting}, Rule::invalid_flag, {}, blank->span,
                 "a blank after this backslash ends the command")
          .with_help("end the line with the backslash, so that the next line belongs to it");
      command.erase(blank, command.end());
    } else if (const auto comment = cutting_comment(command.back().span, next[0].span, text)) {
      if (!blames_comment) {
        add_graded(faults, {Effect::lost_setting}, Rule::invalid_flag, {}, *comment,
                   "this comment ends the command, so the lines after it do not reach it")
            .with_help("move every comment out of the command, or list the flags in an array");
      }
      blames_comment = true;
    } else {
      if (!is_loose_end(next)) break;
      add_graded(faults, {Effect::advice}, Rule::invalid_flag, {}, next[0].span,
                 "the command above has ended, so the flags from here on do not reach it")
          .with_help(
              "end each line before this one with a backslash, and have no comment among them");
      break;
    }
    piece = command.size();
    has_script = has_script || std::ranges::any_of(next, names_python_file);
    std::ranges::move(next, std::back_inserter(command));
    next.clear();
  }
  return faults;
}

}  // namespace trainargs
