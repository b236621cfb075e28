// Checks, and perhaps fixes, one file.
#pragma once

#include <optional>
#include <string>

#include "cli/arguments.h"
#include "cli/project.h"
#include "cli/walk.h"

namespace trainargs {

inline constexpr std::string_view kTrainerStateName = "trainer_state.json";

struct CheckedFile {
  Sources sources;
  Diagnostics findings;
  std::size_t fixed = 0;
  std::string patch{};
};

class FileChecker {
 public:
  FileChecker(const Arguments& arguments, Projects& projects)
      : arguments_(arguments), projects_(projects) {}

  /// Nothing for a file that is not ours.
  [[nodiscard]] std::optional<CheckedFile> check_path(const Found& found) const;
  [[nodiscard]] CheckedFile check_words(const std::vector<std::string>& words) const;

 private:
  [[nodiscard]] CheckOptions options_for(const std::string& path) const;
  [[nodiscard]] CheckedFile check_text(Input input) const;
  [[nodiscard]] CheckedFile check_by_migrating(const Found& found, const Input& input) const;
  [[nodiscard]] CheckedFile fixed(const Found& found, CheckedFile checked) const;
  void filter(CheckedFile& checked) const;

  const Arguments& arguments_;
  Projects& projects_;
};

}  // namespace trainargs
