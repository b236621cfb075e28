// The findings that a project had when it took the hook in, which then fail no commit.
#pragma once

#include <string>

#include "fix/rounds.h"

namespace trainargs {

/// A finding is known by its file, rule and key, and so outlasts a move of its line. Where a file
/// has more of one kind than the baseline counts, all of them stay. Returns how many were left out.
/// Throws UsageError for a baseline that cannot be read.
std::size_t leave_out_known(FileSystem& files, const std::string& baseline, CheckReport& report);

/// Lists the report's findings. It keeps what it has of files outside `searched`, unless they are
/// gone.
void update_baseline(FileSystem& files, const std::string& baseline, const CheckReport& report,
                     const std::vector<std::string>& searched);

}  // namespace trainargs
