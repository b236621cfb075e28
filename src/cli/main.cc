#include <exception>
#include <new>

#include "base/system/system.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "fs/disk.h"
#include "model/runs/load.h"

namespace trainargs {
namespace {

ExitCode run(std::vector<std::string> words, Console& console) {
  Disk disk;
  const Arguments arguments = parse_arguments(std::move(words), disk);
  if (!arguments.help.empty()) {
    console.out.say(arguments.help);
    return kSuccess;
  }
  for (const std::string& warning : arguments.warnings) console.err.say(printable(warning) + "\n");
  console.err.flush();
  if (arguments.command == "migrate") return run_migrate(arguments, disk, console);
  if (arguments.command == "check") return run_check(arguments, disk, console);
  if (arguments.command == "upgrade") return run_upgrade(arguments, disk, console);
  if (arguments.command == "pins") return run_pins(arguments, disk, console);
  if (arguments.command == "show") return run_show(arguments, disk, console);
  if (arguments.command == "list") return run_list(arguments, disk, console);
  if (arguments.command == "diff") return run_diff(arguments, disk, console);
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
    const ExitCode code = run(os::start_process(argc, argv), console);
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
