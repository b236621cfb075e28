// What every rule looks at.
#pragma once

#include <span>
#include <string>

#include "catalog/stack.h"
#include "model/classes/recognize.h"
#include "model/launch/final_fsdp.h"
#include "model/launch/launcher.h"
#include "model/reading.h"

namespace trainargs {

struct Judging {
  Release release;
  bool release_is_guess = false;                // nobody named it, so a fix must not depend on it
  std::span<const std::string> extra_fields{};  // sorted
  Stack stack{};                                // for the versions of the other libraries
};

/// A reading, with what a finding needs besides.
class Subject : public Reading {
 public:
  Subject(const Config& config, const Sources& sources, const Judging& judging,
          const Recognized* recognized)
      : Reading(config, judging.release, judging.extra_fields,
                recognized && recognized->is_certain ? &recognized->subclass : nullptr),
        sources_(sources),
        stack_(judging.stack),
        recognized_(recognized),
        launch_(accelerate_launch(config, judging.stack)),
        release_is_guess_(judging.release_is_guess) {}

  /// As Reading's, and then settles the FSDP that the run ends with.
  void construct() {
    Reading::construct();
    fsdp_ = final_fsdp(*this, launch_);
  }

  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] const Stack& stack() const { return stack_; }
  /// The subclass that the config is for; null if none is known or likely.
  [[nodiscard]] const Recognized* recognized() const { return recognized_; }
  /// Nothing unless `accelerate launch` starts the run.
  [[nodiscard]] const std::optional<AccelerateLaunch>& launch() const { return launch_; }
  /// Nothing until the subject is constructed.
  [[nodiscard]] const std::optional<FsdpRun>& fsdp() const { return fsdp_; }
  [[nodiscard]] bool release_is_guess() const { return release_is_guess_; }

 private:
  const Sources& sources_;
  const Stack& stack_;
  const Recognized* recognized_;
  std::optional<AccelerateLaunch> launch_;
  std::optional<FsdpRun> fsdp_;  // points into `launch_`
  bool release_is_guess_;
};

}  // namespace trainargs
