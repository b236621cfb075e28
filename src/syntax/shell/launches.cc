#include "syntax/shell/launches.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "syntax/python/magics.h"
#include "syntax/shell/batch_job.h"
#include "syntax/shell/line_breaks.h"
#include "syntax/shell/shell_history.h"

namespace trainargs {
namespace {

/// Goes through the commands of one script, and keeps a history in step with them.
class ScriptWalk {
 public:
  /// The script is text[begin, end).
  ScriptWalk(std::span<const Command> commands, std::string_view text, const Span& script,
             ShellHistory& history)
      : history_(history), moves_left_(std::ranges::count_if(commands, changes_folder)) {
    if (moves_left_ > 0)
      edges_ = block_edges(text.substr(script.begin, script.end - script.begin), script.begin);
  }

  /// Takes the next command, and returns it if it is a launch.
  std::optional<CommandLine> take(const Command& command) {
    pass_edges_to(command[0].span.begin);
    history_.run(command);
    if (changes_folder(command)) --moves_left_;
    std::optional<CommandLine> line = launched_script(command);
    if (line) history_.describe(*line, moves_left_ > 0);
    return line;
  }

 private:
  void pass_edges_to(std::size_t offset) {
    for (; next_edge_ < edges_.size() && edges_[next_edge_].offset <= offset; ++next_edge_)
      history_.pass(edges_[next_edge_].kind);
  }

  ShellHistory& history_;
  std::ptrdiff_t moves_left_;
  std::vector<BlockEdge> edges_;
  std::size_t next_edge_ = 0;
};

/// Its reader may begin anew with any block, so a `cd` only tells that the folder is in doubt.
std::vector<CommandLine> launches_in_page(std::span<const Command> commands,
                                          std::string_view page) {
  ShellHistory history(page);
  std::vector<CommandLine> launches;
  for (const Command& command : commands) {
    history.run(command);
    if (changes_folder(command)) history.forget_folder();
    std::optional<CommandLine> line = launched_script(command);
    if (!line) continue;
    history.describe(*line, false);
    launches.push_back(std::move(*line));
  }
  return launches;
}

bool moves_notebook(std::string_view magic) {
  return among({"%cd", "%pushd", "%popd"}, magic.substr(0, magic.find_first_of(" \t\r\n")));
}

void move_notebook(std::string_view code, const Magic& magic, ShellHistory& history) {
  Span command = magic.span;
  ++command.begin;
  const std::vector<Command> commands = python::commands_of(code, command);
  if (commands.size() == 1) history.run(commands[0]);
  if (commands.size() != 1 || magic.is_conditional) history.forget_folder();
}

}  // namespace

std::vector<CommandLine> launches_in(std::vector<Command> commands, const Source& source,
                                     Diagnostics& findings) {
  if (source.syntax != Syntax::shell) return launches_in_page(commands, source.text);
  ShellHistory history(source.text);
  ScriptWalk walk(commands, source.text, span_of(0, source.text.size(), 0), history);
  std::vector<CommandLine> launches;
  for (std::size_t at = 0; at < commands.size(); ++at) {
    if (commands[at].empty()) continue;
    const Diagnostics faults = join_pieces(std::span(commands).subspan(at), source.text);
    std::optional<CommandLine> line = walk.take(commands[at]);
    if (!line) continue;
    findings.append(faults);
    line->launcher.gpus = visible_gpus(source.text, line->span);
    launches.push_back(std::move(*line));
  }
  return launches;
}

std::vector<CommandLine> launches_in_notebook(std::string_view code,
                                              std::span<const Magic> magics) {
  ShellHistory history(code);
  std::vector<CommandLine> launches;
  for (const Magic& magic : magics) {
    if (moves_notebook(code.substr(magic.span.begin, magic.span.end - magic.span.begin))) {
      move_notebook(code, magic, history);
      continue;
    }
    const std::vector<Command> commands = python::commands_of(code, magic.span);
    history.enter_own_shell();
    ScriptWalk walk(commands, code, magic.span, history);
    for (const Command& command : commands) {
      if (std::optional<CommandLine> line = walk.take(command))
        launches.push_back(std::move(*line));
    }
    history.leave_own_shell();
  }
  return launches;
}

}  // namespace trainargs
