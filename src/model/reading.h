// One config as one release takes it: where each setting is written, and what it ends as.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/classes/subclass.h"
#include "model/constructor.h"
#include "model/launch/fsdp_run.h"
#include "project/configs/config.h"
#include "project/configs/spelling.h"

namespace trainargs {

/// The Trainer's FSDP keys: a file of their own, or the mapping under `fsdp_config`.
struct FsdpBlock {
  const Mapping* entries;
  bool from_file;
  std::string_view parent;
  FsdpRun run;
};

[[nodiscard]] bool has_keys_besides_fields(const Config& config);

/// Whether the key is a recipe's own, though some releases have a field of that name.
[[nodiscard]] bool is_borrowed_name(const Config& config, std::string_view key);

class Reading {
 public:
  /// `extra_fields`, sorted, are keys of the user's script. All must outlive the reading.
  Reading(const Config& config, Release release, std::span<const std::string> extra_fields = {},
          const Subclass* subclass = nullptr);

  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] Release release() const { return release_; }
  [[nodiscard]] std::string_view release_name() const { return name_of(release_); }
  [[nodiscard]] bool behaves(Behaviour behaviour) const {
    return trainargs::behaves(release_, behaviour);
  }

  /// Whether the key belongs to the user's script or to a subclass, so that it is not ours to
  /// judge.
  [[nodiscard]] bool is_own_key(std::string_view key) const;

  /// The entry that sets the field; after `construct`, under its old name too.
  [[nodiscard]] const Entry* written(Field field) const { return written_[field]; }
  /// What the constructor ends with; an unknown if that is not known.
  [[nodiscard]] const Value& operator[](Field field) const { return *settings_[field]; }
  [[nodiscard]] bool knows(Field field) const { return !is_unknown((*this)[field]); }
  [[nodiscard]] bool is_on(Field field) const { return knows(field) && (*this)[field].truthy(); }
  /// The field's name as written, and the place of its value.
  [[nodiscard]] std::string_view key(Field field) const;
  [[nodiscard]] Span span(Field field) const;
  /// Whether the release ignores the deprecation's old field, because its successor is given.
  [[nodiscard]] bool is_overruled(const Deprecation& deprecation) const;

  /// A faulty value has had its finding, and must not cause others.
  void forget(Field field);
  /// Ends the reading of single values, and runs the model of the constructor.
  void construct();
  /// Like `construct`, but each old field is folded into its successor and then cleared, so that
  /// two spellings of one run end alike.
  void construct_folded();

  /// Null until the reading is constructed.
  [[nodiscard]] const FsdpBlock* fsdp_block() const { return block_ ? &*block_ : nullptr; }
  /// False if `fsdp_config` is an expansion, or a file that was not read.
  [[nodiscard]] bool knows_fsdp_config() const;

 private:
  void defer_to(const Subclass& subclass);
  void defer_to(const OwnClass& own);
  void read_fsdp();

  const Config& config_;
  Release release_;
  std::span<const std::string> extra_fields_;
  std::vector<std::string_view> taken_over_;  // by the subclass
  ValuePool pool_;
  PerField<const Entry*> written_;
  Settings settings_;
  std::optional<FsdpBlock> block_;
};

}  // namespace trainargs
