// Where the output of `migrate` goes, and putting it there.
#pragma once

#include <string>
#include <unordered_map>

#include "cli/arguments.h"
#include "cli/walk.h"
#include "report/migration_report.h"

namespace trainargs {

class OutputPlaces {
 public:
  explicit OutputPlaces(const Arguments& arguments);

  /// "-" for standard output. `command` counts from 1 in a script with several, and is else 0.
  [[nodiscard]] std::string path_for(const Found& found, std::size_t command) const;

  /// Writes the text unless something is in the way, which is then a finding.
  [[nodiscard]] Status put(const std::string& path, std::string_view text, const Found& found,
                           const Sources& inputs, Diagnostics& findings) const;

 private:
  const Arguments& arguments_;
  std::unordered_map<std::string, int> named_in_folder_;
  std::unordered_map<std::string, int> named_with_stem_;
};

}  // namespace trainargs
