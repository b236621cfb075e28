// What `check` prints around and of each file.
#pragma once

#include <string>

#include "engine/check.h"
#include "report/style.h"

namespace trainargs {

struct CheckTally {
  std::size_t files = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t notes = 0;
  std::size_t fixed = 0;
  std::size_t safe_fixes = 0;
  std::size_t unsafe_fixes = 0;
  std::size_t records = 0;
  NameSet judges{};
  NameSet pin_files{};

  [[nodiscard]] static CheckTally of(const CheckedFile& file);
  void add(const CheckTally& more);
};

/// A note needs no action. Those stay that answer what was asked: of a named checkpoint, or by
/// rule.
void leave_out_unasked_notes(std::vector<CheckedFile>& files, std::span<const Rule> selected);
/// The first of equal findings stays, and names the places of the others.
void tell_equal_findings_once(std::vector<CheckedFile>& files);

[[nodiscard]] std::string check_report(const CheckedFile& file, const Style& style);

/// The patch that would make the file's fixes; empty if it has none.
[[nodiscard]] std::string fix_patch(const CheckedFile& file);

/// What ends the report on standard output.
[[nodiscard]] std::string check_closing(const CheckTally& tally, const CheckRequest& request,
                                        const Style& style);

/// How many files were checked, and against what.
[[nodiscard]] std::string check_coverage(const CheckTally& tally);

}  // namespace trainargs
