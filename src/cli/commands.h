#pragma once

#include "cli/arguments.h"
#include "cli/stream.h"
#include "fs/file_system.h"

namespace trainargs {

// Each returns the exit code, or throws UsageError.
ExitCode run_migrate(const Arguments& arguments, FileSystem& files, Console& console);
ExitCode run_check(const Arguments& arguments, FileSystem& files, Console& console);
ExitCode run_upgrade(const Arguments& arguments, FileSystem& files, Console& console);
ExitCode run_pins(const Arguments& arguments, FileSystem& files, Console& console);
ExitCode run_show(const Arguments& arguments, FileSystem& files, Console& console);
ExitCode run_list(const Arguments& arguments, FileSystem& files, Console& console);
ExitCode run_diff(const Arguments& arguments, FileSystem& files, Console& console);
ExitCode run_explain(const Arguments& arguments, Console& console);
ExitCode run_schema(const Arguments& arguments, Console& console);

}  // namespace trainargs
