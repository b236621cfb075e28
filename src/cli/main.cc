#include <exception>
#include <new>

#include "base/system/system.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "cli/remote.h"
#include "fs/disk.h"
#include "model/runs/load.h"

namespace trainargs {
namespace {

ExitCode run(const std::string& program, std::vector<std::string> words, Console& console) {
  Disk disk;
  MountedFiles files(disk);
  Arguments arguments = parse_arguments(std::move(words), files);
  if (!arguments.help.empty()) {
    console.out.say(arguments.help);
    return kSuccess;
  }
  for (const std::string& warning : arguments.warnings) console.err.say(printable(warning) + "\n");
  console.err.flush();
  mount_remote_paths(arguments, program, files);
  if (arguments.command == "migrate") return run_migrate(arguments, files, console);
  if (arguments.command == "check") return run_check(arguments, files, console);
  if (arguments.command == "upgrade") return run_upgrade(arguments, files, console);
  if (arguments.command == "pins") return run_pins(arguments, files, console);
  if (arguments.command == "show") return run_show(arguments, files, console);
  if (arguments.command == "list") return run_list(arguments, files, console);
  if (arguments.command == "diff") return run_diff(arguments, files, console);
  return arguments.command == "explain" ? run_explain(arguments, console)
                                        : run_schema(arguments, console);
}

void complain(Console& console, std::string_view cause) {
  console.out.flush();
  console.err.say(concat("trainargs: error: ", printable(cause), "\n"));
}

}  // namespace
}  // namespace trainargs

// The one place where a failure becomes an exit code.
int main(int argc, char** argv) {
  using namespace trainargs;
  Console console;
  try {
    const ExitCode code = run(argc > 0 ? *argv : "", os::start_process(argc, argv), console);
    if (console.out.flush()) return code;
    complain(console, "cannot write to standard output");
  } catch (const UsageError& error) {
    complain(console, error.what());
    console.err.say("See `trainargs --help`.\n");
    return kWrongUsage;
  } catch (const std::bad_alloc&) {
    complain(console, concat("out of memory: ", kMemoryAdvice));
  } catch (const std::exception& error) {
    complain(console, error.what());
  }
  return kFailure;
}
