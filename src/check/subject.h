// One config as one release would see it: what every rule looks at.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "run/config.h"
#include "run/fsdp_run.h"
#include "run/settings.h"

namespace trainargs {

struct Judging {
  Release release;
  bool release_is_guess = false;                // nobody named it, so a fix must not depend on it
  std::span<const std::string> extra_fields{};  // sorted
};

/// The Trainer's FSDP keys: a file of their own, or the mapping under `fsdp_config`.
struct FsdpBlock {
  const Mapping* entries;
  bool from_file;
  std::string_view parent;
  FsdpRun run;
};

class Subject {
 public:
  Subject(const Config& config, const Sources& sources, const Judging& judging);

  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] Release release() const { return judging_.release; }
  [[nodiscard]] std::string_view release_name() const { return name_of(release()); }
  [[nodiscard]] bool release_is_guess() const { return judging_.release_is_guess; }
  [[nodiscard]] bool behaves(Behaviour behaviour) const {
    return trainargs::behaves(release(), behaviour);
  }

  /// Whether the key belongs to the user's script, so that it is not ours to judge.
  [[nodiscard]] bool is_own_key(std::string_view key) const;

  /// The entry that sets the field; for eval_strategy, under either name.
  [[nodiscard]] const Entry* written(Field field) const { return written_[field]; }
  /// What the constructor ends with; a gap if that is not known.
  [[nodiscard]] const Value& operator[](Field field) const { return *settings_[field]; }
  [[nodiscard]] bool knows(Field field) const;
  [[nodiscard]] bool is_on(Field field) const { return knows(field) && (*this)[field].truthy(); }
  /// The field's name as written, and the place of its value.
  [[nodiscard]] std::string_view key(Field field) const;
  [[nodiscard]] Span span(Field field) const;

  /// A faulty value has had its finding, and must not cause others.
  void forget(Field field);
  /// Ends the reading of single values, and runs the model of the constructor.
  void construct();

  /// These are null or empty until `construct`.
  [[nodiscard]] const FsdpBlock* fsdp_block() const { return block_ ? &*block_ : nullptr; }
  [[nodiscard]] const FsdpRun* launcher_fsdp() const { return launcher_ ? &*launcher_ : nullptr; }

 private:
  void read_fsdp();

  const Config& config_;
  const Sources& sources_;
  Judging judging_;
  ValuePool pool_;
  PerField<const Entry*> written_;
  Settings settings_;
  std::optional<FsdpBlock> block_;
  std::optional<FsdpRun> launcher_;
};

}  // namespace trainargs
