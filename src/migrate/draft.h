// The work in progress that the stages of a migration hand on.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "migrate/migration.h"
#include "model/classes/subclass.h"

namespace trainargs {

struct Slot {
  const Entry* input = nullptr;
  const Value* spelled = nullptr;  // how the author wrote it, while that still holds
  bool stated = false;             // to be written even if it is the default
  bool fixed = false;              // by --set, so no step changes it
  bool dropped = false;            // by --drop
  bool written = false;
  std::optional<Action> action;  // for the input key, where a step has decided it
  std::optional<Field> moved_to;
};

/// A field of a subclass's own.
struct ClassKey {
  std::string_view name;
  const Value* value;
  const Entry* input = nullptr;
  bool stated = false;  // to be written even if it is the default
  bool fixed = false;   // by --set or --keep
  std::optional<Action> left_out{};
};

/// What is known of the input's release.
enum class Basis : std::uint8_t {
  snapshot,  // its attributes tell it, and the constructor has already run
  stated,    // a written config for a known release, whose defaults bind
  assumed,   // a written config whose release is a guess, so that its defaults do not bind
};

struct Draft {
  Draft(const Config& input, const MigrateOptions& given, Migration& migration)
      : config(input), options(given), result(migration), findings(migration.findings) {}

  const Config& config;
  const MigrateOptions& options;
  Migration& result;
  Diagnostics& findings;

  Release source;
  Release target;
  ReleaseSet targets;  // the output must be right for all of these
  Basis basis = Basis::assumed;
  bool seq2seq = false;
  bool unknown_class = false;
  std::optional<Subclass> subclass;
  std::optional<Subclass> target_class;  // only if the source fits some version
  bool class_defaults_bind = false;      // the source's version of the class is no guess
  bool carries_class = false;            // the target names a version of its library
  std::vector<ClassKey> class_keys;      // if so, its own fields on their way there

  Settings wanted;  // what the target's constructor should end with
  PerField<Slot> slots;
  Mapping own;  // keys of a recipe or a subclass, to be written after the fields
  /// Every setting that no field of the target holds, written or not.
  std::vector<std::pair<std::string_view, const Value*>> besides_fields;

  [[nodiscard]] const Value& operator[](Field field) const { return *wanted[field]; }
  [[nodiscard]] const Value& target_default(Field field) const {
    return *default_settings(target)[field];
  }
  /// False for a pickled object that is not Trainer arguments.
  [[nodiscard]] bool has_release() const { return config.dialect != Dialect::plain; }
  [[nodiscard]] bool is_snapshot() const { return basis == Basis::snapshot; }
  [[nodiscard]] bool is_assumed() const { return basis == Basis::assumed; }
  [[nodiscard]] bool is_moving() const { return source != target; }
  /// Whether values may be spelled for another release than the target.
  [[nodiscard]] bool needs_converting() const { return is_moving() || is_assumed(); }
  [[nodiscard]] bool keeps(std::string_view key) const;
  [[nodiscard]] bool drops(std::string_view key) const;
  /// Whether `--set` or `--drop` has decided on the key.
  [[nodiscard]] bool is_overridden(std::string_view key) const;
  [[nodiscard]] Span span(Field field) const;
  [[nodiscard]] std::string target_name() const;

  /// What the release's constructor makes of these settings.
  [[nodiscard]] Settings constructed(Release release, const Settings& given) const;
  void construct(Release release, Settings& settings) const;

  /// Takes in a value as the release reads it. A `stored` one has been used by a run.
  void take(Field field, const Value& value, Release release, bool stored);
  /// Gives the field a new value, which keeps the old one's position.
  void set(Field field, Value value);
  /// The field goes back to the target's default, and its input key gets `action`.
  void clear(Field field, std::optional<Action> action = std::nullopt);
  /// `to` takes over from `from`, with this value.
  void move(Field from, Field to, Value value, Action action);

  void record(Change change) { result.changes.push_back(change); }
  [[nodiscard]] std::string_view keep_text(std::string_view text) {
    return result.pool.keep(text)->text();
  }

  /// An error that says how to choose.
  void cannot_carry(std::string_view key, const Span& span, std::string message,
                    std::string_view help);
};

/// Runs the stages up to `assemble`.
void draft_output(Draft& draft);

// The stages, in their order:
void choose_releases(Draft& draft);
void choose_class(Draft& draft);
void take_in(Draft& draft);
void apply_overrides(Draft& draft);
void carry_subclass(Draft& draft);
void take_new_defaults(Draft& draft);
void inline_deepspeed(Draft& draft);
void carry_fsdp(Draft& draft);
void apply_steps(Draft& draft);
void align_deepspeed_batch_size(Draft& draft);
void fit_to_target(Draft& draft);
void apply_nested_settings(Draft& draft);
void compensate_for_trainer(Draft& draft);
void select_keys(Draft& draft);
void assemble(Draft& draft);
void validate(Draft& draft, const Sources& sources);
void report_trainer_changes(Draft& draft);
void list_losses(Draft& draft);

/// For a key that is no field of the class: writes it after the fields, or reports why not.
void take_own_key(Draft& draft, const Entry& entry);

}  // namespace trainargs
