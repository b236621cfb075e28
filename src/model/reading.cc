#include "model/reading.h"

#include <algorithm>

#include "base/text.h"
#include "model/classes/recognize.h"
#include "model/renames.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

const Value* unknown() {
  static const Value kUnknown(Unknown{Unknown::Kind::expansion, ""});
  return &kUnknown;
}

}  // namespace

bool has_keys_besides_fields(const Config& config) {
  return std::ranges::any_of(config.entries(),
                             [](const Entry& entry) { return !entry.key.field(); });
}

bool is_borrowed_name(const Config& config, std::string_view key) {
  return among(kSharedNames, key) && has_keys_besides_fields(config);
}

Reading::Reading(const Config& config, Release release, std::span<const std::string> extra_fields,
                 const Subclass* subclass)
    : config_(config),
      release_(release),
      extra_fields_(extra_fields),
      settings_(default_settings(release)) {
  if (config.dialect != Dialect::arguments) return;
  if (config.is_partial) {
    for (const Field field : kAllFields) forget(field);
  }
  if (subclass) defer_to(*subclass);
  if (config.own_class) defer_to(*config.own_class);
  const bool may_own_a_field = config.own_class || !extra_fields.empty() || !taken_over_.empty() ||
                               has_keys_besides_fields(config);
  for (const Entry& entry : config.entries()) {
    const std::optional<Field> field = entry.key.field();
    if (!field || (may_own_a_field && is_own_key(entry.key))) continue;
    written_[*field] = &entry;
    settings_[*field] = spellings_of(*field, entry.value, release, false, pool_).canonical;
  }
}

/// What the class has a say in is not known, unless it is written and read as the Trainer would.
void Reading::defer_to(const Subclass& subclass) {
  for (const ClassInfo* layer : subclass.layers()) {
    const ReleaseSet versions = subclass.versions(*layer);
    for (const ClassField& row : layer->fields) {
      const std::optional<Field> field =
          (row.versions & versions).empty() ? std::nullopt : find_field(row.name);
      if (!field) continue;
      forget(*field);
      if (const Deprecation* deprecation = deprecation_of(*field);
          deprecation && deprecation->step == StepKind::rename)
        forget(deprecation->successor);
    }
  }
  for (const Entry& entry : config_.entries()) {
    if (is_taken_over(subclass, entry, release_)) taken_over_.push_back(entry.key);
  }
}

/// Its code may set a field anew, and an old field passes its value on to the new one.
void Reading::defer_to(const OwnClass& own) {
  for (const Field field : own.fields) {
    forget(field);
    if (const Deprecation* deprecation = deprecation_of(field)) forget(deprecation->successor);
  }
}

bool Reading::is_own_key(std::string_view key) const {
  if (config_.own_class && config_.own_class->owns(key, release_)) return true;
  if (std::ranges::binary_search(extra_fields_, key) || among(taken_over_, key)) return true;
  if (!is_borrowed_name(config_, key)) return false;
  // A new name is the Trainer's wherever it has arrived, just as its old one was.
  const Field field = *find_field(key);
  return !alias_of(field) || !has(release_, field);
}

std::string_view Reading::key(Field field) const {
  return written_[field] ? std::string_view(written_[field]->key) : name_of(field);
}

Span Reading::span(Field field) const {
  return written_[field] ? written_[field]->value.span() : Span();
}

bool Reading::is_overruled(const Deprecation& deprecation) const {
  return deprecation.successor_wins && has_taken_over(deprecation, release_) &&
         written_[deprecation.successor] && !settings_[deprecation.successor]->is_null();
}

void Reading::forget(Field field) { settings_[field] = unknown(); }

void Reading::construct() {
  // Rules use the newest names, and an old name that the release rejects still shows the intent.
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.step != StepKind::rename || !written_[deprecation.field]) continue;
    if (is_overruled(deprecation)) continue;
    const Value& old = *settings_[deprecation.field];
    if (overrides_successor(old) &&
        (has_taken_over(deprecation, release_) || !has(release_, deprecation.successor))) {
      settings_[deprecation.successor] = &old;
      written_[deprecation.successor] = written_[deprecation.field];
    }
  }
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.successor_wins && written_[deprecation.successor])
      settings_[deprecation.field] = settings_[deprecation.successor];
  }
  settings_[Field::evaluation_strategy] = settings_[Field::eval_strategy];
  derive(settings_, release_);
  read_fsdp();
}

void Reading::construct_folded() {
  // What a partial command leaves unsaid is alike under every name.
  for (const Field field : kAllFields) {
    if (!written_[field]) settings_[field] = default_settings(release_)[field];
  }
  fold_old_fields(settings_, release_, pool_);
  derive(settings_, release_);
  read_fsdp();
}

bool Reading::knows_fsdp_config() const {
  return (block_ && block_->from_file) ||
         (knows(Field::fsdp_config) && !(*this)[Field::fsdp_config].string());
}

void Reading::read_fsdp() {
  static const Mapping kEmpty;
  const bool standalone = config_.dialect == Dialect::fsdp;
  const LinkedFile* file = config_.linked(Link::fsdp_config);
  const Value& block = file ? file->root : (*this)[Field::fsdp_config];
  const Mapping* entries = standalone ? &config_.entries() : block.mapping();
  if (!entries && !is_on(Field::fsdp)) return;
  const bool from_file = standalone || file;
  if (!entries) entries = &kEmpty;
  block_ = FsdpBlock{entries, from_file, standalone ? "" : "fsdp_config",
                     trainer_fsdp((*this)[Field::fsdp], *entries, {release_, from_file})};
  // A file of FSDP keys is there to be used, and an unknown `fsdp` may well be on.
  if (standalone || !knows(Field::fsdp)) block_->run.enable(true);
}

}  // namespace trainargs
