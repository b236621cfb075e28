// Works on many files at once, and hands the results on in the order of the files.
#pragma once

#include <functional>

#include "cli/arguments.h"
#include "model/runs/store.h"
#include "project/walk.h"

namespace trainargs {

/// What is left to do for a file once it is that file's turn: printing and counting. Only one runs
/// at a time.
using Delivery = std::function<void()>;

/// `work` runs on any thread. Shows a progress bar if standard error is a terminal.
void run_batch(Walk& walk, const Arguments& arguments, Console& console,
               const std::function<Delivery(const Found&)>& work);

/// The paths of the command line, to be worked on in batches.
[[nodiscard]] Store store_of(const Arguments& arguments, FileSystem& files, Console& console);

}  // namespace trainargs
