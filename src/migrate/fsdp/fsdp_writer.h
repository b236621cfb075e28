// Writes the target's `fsdp` and `fsdp_config` for the run that the input gave.
#pragma once

#include <algorithm>

#include "migrate/fsdp/fsdp_input.h"

namespace trainargs {

class FsdpWriter {
 public:
  FsdpWriter(Draft& draft, const FsdpInput& input)
      : draft_(draft),
        input_(input),
        run_(input.run),
        target_(draft.target),
        // Before there was a config, its two keys were arguments; they are moved out at the end.
        speller_(std::max(target_, info(Field::fsdp_config).releases.first())),
        is_switch_(behaves(target_, Behaviour::fsdp_is_a_switch)) {}

  void write();

 private:
  [[nodiscard]] bool verbatim() const {
    return input_.is_stored && !draft_.is_moving() && !version_changed_;
  }
  [[nodiscard]] bool has_config() const { return has(target_, Field::fsdp_config); }
  [[nodiscard]] static Field checkpointing_field(Release release) {
    return has(release, Field::activation_checkpointing) ? Field::activation_checkpointing
                                                         : Field::gradient_checkpointing;
  }
  /// Settings that old releases take as words of `fsdp`.
  [[nodiscard]] static bool is_word_setting(FsdpKey key) {
    return key == FsdpKey::sharding_strategy || key == FsdpKey::reshard_after_forward ||
           key == FsdpKey::cpu_offload || key == FsdpKey::auto_wrap_policy;
  }

  // fsdp_limits.cc
  void refuse(FsdpKey key, std::string message, std::string help);
  void choose_version();
  void refuse_what_the_target_lacks();
  void fit_to_fsdp2();
  void report_loading_change();
  void warn_dropped(FsdpKey key);

  // fsdp_translation.cc
  [[nodiscard]] std::string path(const Entry& entry) const;
  [[nodiscard]] std::string_view spelled(FsdpKey key) const;
  /// The run's setting in a form that the target reads rightly; the input's own where that does.
  [[nodiscard]] Value value_for(FsdpKey key, const Value* given) const;
  void record(const Entry& entry, Action action, const Value* after = nullptr,
              std::string_view to = {});
  void put(const Entry& entry, std::string_view name, Value value);
  void translate(const Entry& entry);
  void translate_read(const Entry& entry, FsdpKey key);
  /// Whether `check` would fail the output for a key that the run merely ignored.
  [[nodiscard]] bool contradicts_the_rest(const Entry& entry, FsdpKey key) const;
  void translate_ignored(const Entry& entry, std::optional<FsdpKey> key);

  // fsdp_output.cc
  void write_switch();
  /// Adds a key for each setting in which the target would still do something else.
  void reconcile();
  void add_if_different(FsdpKey key);
  /// Takes out each key of a snapshot without which the target does the same.
  void prune();
  /// Takes a key out of the output again, and mends the report.
  void take_back(const std::string& name, Action action);
  void move_keys_to_arguments();
  void finish();

  Draft& draft_;
  const FsdpInput& input_;
  FsdpRun run_;
  Release target_;
  Release speller_;
  bool is_switch_;
  bool version_changed_ = false;
  bool trainer_recomputes_ = false;  // in the place of FSDP
  Mapping config_;
};

}  // namespace trainargs
