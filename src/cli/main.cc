#include <csignal>
#include <exception>

#include "cli/commands.h"
#include "value/utf8.h"

namespace trainargs {
namespace {

ExitCode run(std::vector<std::string> words, Console& console) {
  const Arguments arguments = parse_arguments(std::move(words));
  if (!arguments.help.empty()) {
    console.out << arguments.help;
    return kSuccess;
  }
  for (const std::string& warning : arguments.warnings) console.err << printable(warning) << "\n";
  console.err.flush();
  if (arguments.command == "migrate") return run_migrate(arguments, console);
  if (arguments.command == "check") return run_check(arguments, console);
  if (arguments.command == "show") return run_show(arguments, console);
  if (arguments.command == "diff") return run_diff(arguments, console);
  return arguments.command == "explain" ? run_explain(arguments, console)
                                        : run_schema(arguments, console);
}

}  // namespace
}  // namespace trainargs

// The one place where a failure becomes an exit code.
int main(int argc, char** argv) {
  using namespace trainargs;
  // A closed pipe or a file size limit should fail one write, not end the batch.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Console console;
  try {
    const ExitCode code = run({argv + 1, argv + argc}, console);
    if (console.out.flush()) return code;
    console.err << "trainargs: error: cannot write to standard output\n";
  } catch (const UsageError& error) {
    console.err << "trainargs: error: " << printable(error.what()) << "\nSee `trainargs --help`.\n";
    return kWrongUsage;
  } catch (const std::exception& error) {
    console.err << "trainargs: error: " << printable(error.what()) << "\n";
  }
  return kFailure;
}
