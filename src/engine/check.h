// `check`, for one file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fix/linked_fixes.h"
#include "model/runs/own_classes.h"
#include "model/runs/own_trainers.h"
#include "project/settings.h"
#include "project/walk.h"
#include "rules/pins/pin_review.h"

namespace trainargs {

enum class Fixing : std::uint8_t { none, preview, write };

struct CheckRequest {
  StackChoice target{};
  RuleChoice rules{};
  Fixing fixing = Fixing::none;
  bool unsafe_fixes = false;
  bool in_hook = false;  // named files count as met
};

struct CheckedFile {
  Sources sources;
  Diagnostics findings;
  std::string judged_by{};  // "Transformers 4.49"
  std::size_t fixed = 0;
  std::optional<Source> preview{};       // the file as the fixes would leave it
  std::vector<std::string> pin_files{};  // those that said what to judge by
  std::optional<Source>
      stored{};  // what `preview` differs from, if not the source: a notebook's JSON
};

/// Safe for several threads.
class Checker {
 public:
  Checker(FileSystem& files, CheckRequest request)
      : files_(files),
        request_(std::move(request)),
        projects_(files),
        pins_(files),
        classes_(files),
        trainers_(files, classes_.modules()) {}

  /// The files below these paths that may be ours. Throws UsageError for faulty settings, so that
  /// they stop the run before it has printed or fixed anything.
  [[nodiscard]] Walk walk(const std::vector<std::string>& paths, std::vector<std::string> excludes);

  /// Nothing for a file that is not ours.
  [[nodiscard]] std::optional<CheckedFile> check_path(Found found);
  [[nodiscard]] CheckedFile check_words(const std::vector<std::string>& words);

  /// Makes the fixes that the checked runs left for their DeepSpeed files, and returns those.
  [[nodiscard]] std::vector<CheckedFile> fixed_links();

  /// The files that pin versions, with what was found in them while the others were checked.
  [[nodiscard]] std::vector<CheckedFile> pin_files();

  [[nodiscard]] RuleChoice rules_for(const Sources& sources) {
    return request_.rules.over(projects_.of(sources[0].path).rules);
  }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return projects_.warnings(); }

 private:
  // In check_pins.cc:
  [[nodiscard]] const StackChoice& target_of(const std::string& path);
  [[nodiscard]] Pins pins_of(const Input& input);
  [[nodiscard]] Stack stack_of(const Input& input);
  /// Names the pins in `checked`, and looks for faults in them.
  void review_pins(const Input& input, const CheckOptions& options, CheckedFile& checked);
  void review_fixed(const Input& before, const Input& after, const CheckOptions& options);
  /// A notebook is its own pin file, and is reported once.
  void add_own_pin_findings(CheckedFile& notebook);
  /// False if the file is of no kind that pins versions.
  bool review_pin_file(const std::string& path);

  // In check_links.cc:
  /// In a search, what a DeepSpeed file gets in its own turn is not said for each run again.
  void drop_repeats(const Found& found, CheckedFile& checked);
  void take_linked_fixes(CheckedFile& checked);

  [[nodiscard]] CheckOptions options_for(const Input& input);
  void drop_ignored(Diagnostics& findings, const Sources& sources);
  [[nodiscard]] CheckedFile check_text(const Found& found, Input input);

  FileSystem& files_;
  CheckRequest request_;
  Projects projects_;
  PinFinder pins_;
  PinReview review_;
  OwnClasses classes_;
  OwnTrainers trainers_;
  LinkedFixes linked_;
};

}  // namespace trainargs
