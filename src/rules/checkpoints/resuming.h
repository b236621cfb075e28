// Whether a release resumes from a checkpoint, and with which settings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "model/reading.h"
#include "rules/findings.h"

namespace trainargs {

/// One of the files that hold the generators' states.
struct RngState {
  std::string file_name;
  std::vector<std::string> imports{};
  Diagnostics findings{};  // of imports that no such file needs
  std::string fault{};     // why it cannot be read
};

/// What was read of a checkpoint's folder.
struct Checkpoint {
  Value state;  // trainer_state.json
  std::vector<std::string> file_names{};
  std::optional<Config> arguments{};  // training_args.bin
  std::string architecture{};
  std::optional<RngState> rng_state{};

  [[nodiscard]] bool has_file_like(std::string_view start) const;
  /// Whether it holds what only a Trainer that resumes would read.
  [[nodiscard]] bool is_made_for_resuming() const;
  /// As the run that saved it had the field; null if that is not known.
  [[nodiscard]] const Value* saved(Field field) const;
};

/// Who resumes, and where the findings stand.
struct Resumer {
  ReleaseSet possible;       // the newest is judged
  std::string_view doubt{};  // whether anyone resumes from this checkpoint
  std::string_view key{};
  Span span{};
};

/// What makes the release die on files that are there.
void check_obstacles(const Checkpoint& checkpoint, const Resumer& resumer, Findings& findings);

/// The obstacles, what is missing, and if nothing is in the way, a note that says so.
void check_resumable(const Checkpoint& checkpoint, const Resumer& resumer, Findings& findings);

/// DeepSpeed and FSDP each resume only from a layout of their own.
void check_sharded_resume(const Reading& config, const Checkpoint& checkpoint, Findings& findings);
/// Holds a config against the checkpoint that it resumes from, on any of `releases`.
void check_resume_mismatch(const Reading& config, const Checkpoint& checkpoint, ReleaseSet releases,
                           Findings& findings);

}  // namespace trainargs
