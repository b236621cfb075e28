#include "check/subject.h"

#include <algorithm>

#include "run/spelling.h"
#include "value/text.h"

namespace trainargs {
namespace {

const Value* unknown() {
  static const Value kUnknown(Gap{Gap::Kind::expansion, ""});
  return &kUnknown;
}

}  // namespace

Subject::Subject(const Config& config, const Sources& sources, const Judging& judging)
    : config_(config),
      sources_(sources),
      judging_(judging),
      settings_(default_settings(judging.release)) {
  if (config.dialect != Dialect::arguments) return;
  if (config.is_partial) {
    for (const Field field : kAllFields) forget(field);
  }
  for (const Entry& entry : config.entries()) {
    const std::optional<Field> field = find_field(entry.key);
    if (!field || is_own_key(entry.key)) continue;
    written_[*field] = &entry;
    const Value* value =
        pool_.keep_or(repaired(*field, entry.value, release(), false), &entry.value);
    settings_[*field] = pool_.keep_or(canonical(*field, *value, release()), value);
  }
}

bool Subject::is_own_key(std::string_view key) const {
  if (std::ranges::binary_search(judging_.extra_fields, key)) return true;
  return among(kSharedNames, key) && std::ranges::any_of(config_.entries(), [](const Entry& entry) {
           return !find_field(entry.key);
         });
}

bool Subject::knows(Field field) const { return !is_unknown((*this)[field]); }

std::string_view Subject::key(Field field) const {
  return written_[field] ? std::string_view(written_[field]->key) : name_of(field);
}

Span Subject::span(Field field) const {
  return written_[field] ? written_[field]->value.span() : Span();
}

void Subject::forget(Field field) { settings_[field] = unknown(); }

void Subject::construct() {
  // Rules use the newest names, and an old name that the release rejects still shows the intent.
  for (const Fate& fate : kFates) {
    const Value& old = *settings_[fate.field];
    if (fate.step == StepKind::rename && written_[fate.field] && !old.is_null() &&
        old.text() != "auto" &&
        (has_taken_over(fate, release()) || !has(release(), fate.successor))) {
      settings_[fate.successor] = &old;
      written_[fate.successor] = written_[fate.field];
    }
  }
  settings_[Field::evaluation_strategy] = settings_[Field::eval_strategy];
  derive(settings_, release());
  read_fsdp();
}

void Subject::read_fsdp() {
  static const Mapping kEmpty;
  if (config_.launch_file && config_.launch_file->root.mapping()) {
    FsdpRun run = framework_fsdp(config_.launch_file->root, FsdpReader::accelerate);
    if (run.enabled()) launcher_ = std::move(run);
  }
  const bool standalone = config_.dialect == Dialect::fsdp;
  const Value& linked = config_.fsdp_file ? config_.fsdp_file->root : (*this)[Field::fsdp_config];
  const Mapping* entries = standalone ? &config_.entries() : linked.mapping();
  if (!entries && !is_on(Field::fsdp)) return;
  const bool from_file = standalone || config_.fsdp_file;
  if (!entries) entries = &kEmpty;
  block_ = FsdpBlock{entries, from_file, standalone ? "" : "fsdp_config",
                     trainer_fsdp((*this)[Field::fsdp], *entries, {release(), from_file})};
  // A file of FSDP keys is there to be used, and an unknown `fsdp` may well be on.
  if (standalone || !knows(Field::fsdp)) block_->run.enable(true);
}

}  // namespace trainargs
