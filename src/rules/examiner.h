// Takes a file from the disk to its findings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/runs/project_models.h"
#include "project/records.h"
#include "project/settings.h"
#include "rules/check.h"
#include "rules/pins/pin_review.h"
#include "rules/pins/pinned_versions.h"

namespace trainargs {

/// A file of ours, with all that it is judged by.
struct Opened {
  enum class Role : std::uint8_t {
    live,    // the project is going to run it
    stored,  // arguments that a run saved: today's pins do not judge them, and a search fixes none
    record,  // anything else that a run left, or that Git ignores: only its secrets count
  };

  std::shared_ptr<ProjectModel> project;  // the input points into it
  Found found;
  Input input;
  Role role = Role::live;
  PinnedVersions versions{};
  CheckOptions options{};
  bool has_project = false;  // the project was searched for what receives its configs
};

/// Sees the files as they are when it first reads them. Safe for several threads.
class Examiner {
 public:
  Examiner(FileSystem& files, StackChoice target, RuleChoice rules);

  /// Throws UsageError if the settings or the environment for this path are faulty.
  void require_settings(const std::string& path);

  /// Nothing for a file that is not ours.
  [[nodiscard]] std::optional<Opened> open(Found found);
  [[nodiscard]] Opened open_words(const std::vector<std::string>& words);
  /// The input that the file would be with these bytes, among `files`. It needs an index of
  /// those if other Python files differ.
  [[nodiscard]] static Input reopen(const Opened& file, FileSystem& files, std::string_view bytes,
                                    Index* index = nullptr);

  /// Of a config or a script, in the order of the text. What they show of the pins is kept for
  /// `pin_files`.
  [[nodiscard]] Diagnostics examine(const Opened& file);
  /// For a file that was fixed for a target: the pins may still allow what it no longer runs on.
  void review_fixed(const Opened& file);
  /// The files that pin versions, with what was found in them.
  [[nodiscard]] std::vector<ReviewedFile> pin_files() const { return review_.results(); }

  /// Takes out what the user has chosen not to hear of.
  void leave_out_ignored(Diagnostics& findings, const Sources& sources);
  [[nodiscard]] RuleChoice rules_for(const std::string& path) {
    return rules_.over(settings_.of(path).rules);
  }
  /// Whether a search would judge the file.
  [[nodiscard]] bool is_live(const std::string& path);
  [[nodiscard]] const std::vector<std::string>& warnings() const { return settings_.warnings(); }
  [[nodiscard]] FileSystem& files() { return files_; }

 private:
  [[nodiscard]] const StackChoice& target_of(const std::string& path);
  [[nodiscard]] Opened::Role role_of(const Found& found, const Input& input);
  void choose_versions(Opened& file);
  void review_pins(const Opened& file, const Needs& needs);
  /// False if the file is of no kind that pins versions.
  bool review_pin_file(const std::string& path);

  FileSystem& files_;
  StackChoice target_;
  RuleChoice rules_;
  Projects settings_;
  Records records_;
  PinFinder pins_;
  PinReview review_;
  ProjectModels models_;
};

}  // namespace trainargs
