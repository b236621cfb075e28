#include "syntax/shell/launches.h"

#include <utility>

#include "base/text.h"
#include "syntax/shell/batch_job.h"

namespace trainargs {
namespace {

bool is_escaped_blank(const Word& word) { return word.text == " " || word.text == "\t"; }

/// No program has such a name, so these words belong to the command before.
bool is_loose_end(const Command& command) {
  return command[0].text.starts_with("--") && command[0].span.form == Form::plain;
}

/// Joins the next command to one that ends in a backslash and a blank; false if there is none.
bool mend(Command& command, Command& next, std::string_view text, Diagnostics& findings) {
  const Word& last = command.back();
  const bool goes_on = is_loose_end(next) || next[0].text.ends_with(".py");
  if (!goes_on || !is_escaped_blank(last) || !text.substr(last.span.begin).starts_with('\\'))
    return false;
  findings.error(Rule::invalid_flag, {}, last.span, "a blank after this backslash ends the command")
      .with_help("delete the blank, so that the next line belongs to it");
  command.pop_back();
  command.insert(command.end(), next.begin(), next.end());
  next.clear();
  return true;
}

}  // namespace

std::vector<CommandLine> launches_in(std::vector<Command> commands, const Source& source,
                                     Diagnostics& findings) {
  const bool is_script = source.syntax == Syntax::shell;
  std::vector<CommandLine> launches;
  for (auto command = commands.begin(); command != commands.end(); ++command) {
    std::optional<CommandLine> line = launched_script(*command);
    if (!line) continue;
    auto next = command + 1;
    while (is_script && next != commands.end() && mend(*command, *next, source.text, findings))
      ++next;
    if (next != command + 1) line = launched_script(*command);
    if (!line) continue;
    if (is_script && next != commands.end() && is_loose_end(*next)) {
      findings
          .warning(Rule::invalid_flag, {}, next->front().span,
                   "the command above has ended, so the flags from here on do not reach it")
          .with_help(
              "end each line before this one with a backslash, and have no comment among them");
    }
    if (is_script) line->launcher.gpus = visible_gpus(source.text, line->span);
    launches.push_back(std::move(*line));
  }
  return launches;
}

}  // namespace trainargs
