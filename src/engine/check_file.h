// `check`, for one file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/project.h"
#include "engine/walk.h"

namespace trainargs {

enum class Fixing : std::uint8_t { none, preview, write };

struct CheckRequest {
  Stack target{};
  std::vector<Rule> ignored{};
  Fixing fixing = Fixing::none;
  bool unsafe_fixes = false;
  bool in_hook = false;  // named files count as met
};

struct CheckedFile {
  Sources sources;
  Diagnostics findings;
  std::string judged_by{};  // "Transformers 4.49"
  std::size_t fixed = 0;
  std::optional<Source> preview{};  // the file as the fixes would leave it
};

/// Safe for several threads.
class Checker {
 public:
  Checker(FileSystem& files, CheckRequest request)
      : files_(files), request_(std::move(request)), projects_(files) {}

  /// The files below these paths that may be ours. Throws UsageError for faulty settings, so that
  /// they stop the run before it has printed or fixed anything.
  [[nodiscard]] Walk walk(const std::vector<std::string>& paths, std::vector<std::string> excludes);

  /// Nothing for a file that is not ours.
  [[nodiscard]] std::optional<CheckedFile> check_path(Found found);
  [[nodiscard]] CheckedFile check_words(const std::vector<std::string>& words);

  [[nodiscard]] const std::vector<std::string>& warnings() const { return projects_.warnings(); }

 private:
  [[nodiscard]] CheckOptions options_for(const Input& input);
  void drop_ignored(Diagnostics& findings, const Sources& sources);
  [[nodiscard]] CheckedFile check_text(const Found& found, Input input);

  FileSystem& files_;
  CheckRequest request_;
  Projects projects_;
};

}  // namespace trainargs
