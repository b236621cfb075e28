// Sorts the input's keys into the draft, each value in its canonical spelling.

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/draft.h"
#include "migrate/values/unknown_values.h"
#include "model/classes/recognize.h"
#include "model/reading.h"
#include "project/configs/detect.h"
#include "project/configs/spelling.h"
#include "secrets/secrets.h"

namespace trainargs {
namespace {

bool is_field_here(const Draft& draft, Field field, ReleaseSet fitting) {
  const FieldInfo& known = info(field);
  if (draft.is_snapshot())
    return !(known.releases & fitting).empty() && (draft.seq2seq || !known.seq2seq_only);
  if (draft.basis == Basis::stated && has(draft.source, field) && alias_of(field)) return true;
  if (draft.class_defaults_bind && has(draft.source, field)) return true;
  return has(draft.target, field) || !is_borrowed_name(draft.config, known.name);
}

/// The project's class declares a field that the target lacks, and so still takes it.
bool is_projects_own(const Draft& draft, Field field) {
  return draft.config.own_class && !has(draft.target, field) &&
         !(deprecation_of(field) && deprecation_of(field)->successor != field) &&
         find_entry(draft.config.own_class->defaults, name_of(field));
}

bool is_frameworks_own(const Draft& draft, const Entry& entry) {
  return !draft.is_snapshot() && draft.target_class &&
         info(draft.target_class->info().library).is_framework &&
         is_taken_over(*draft.target_class, entry, draft.target);
}

/// As most attributes of a snapshot are.
bool is_stored_default(const Draft& draft, Field field, const Entry& entry) {
  return draft.is_snapshot() && entry.value == draft[field] &&
         entry.value.span().form != Form::enum_name && field != Field::local_rank;
}

void take_field(Draft& draft, Field field, const Entry& entry) {
  Slot& slot = draft.slots[field];
  const Value* value = expressible(draft, entry);
  if (!value) return;
  slot.input = &entry;
  if (value->string() && is_secret_key(entry.key)) {  // empty, or it would have been withheld
    slot.action = Action::secret;
    return;
  }
  if ((field == Field::local_rank && draft.is_snapshot() && !draft.keeps(entry.key)) ||
      is_automatic_logging_dir(entry)) {
    slot.action = Action::runtime;
    return;
  }
  if (is_unknown(*value) && (era_of(field, draft.target).types & kStringType) == 0) {
    slot.action = Action::unsupported;
    return report_unknown_value(draft, entry.key, value->span(), brief(*value));
  }
  slot.stated = !draft.is_snapshot() && draft.options.extent != Extent::minimal;
  draft.take(field, *value, draft.is_assumed() ? draft.target : draft.source, draft.is_snapshot());
}

void take_arguments(Draft& draft) {
  const bool both = draft.is_snapshot() && draft.options.from.release();
  const ReleaseSet fitting = both ? draft.result.source_releases | detect_releases(draft.config)
                                  : draft.result.source_releases;
  for (const Entry& entry : draft.config.entries()) {
    const std::optional<Field> field = entry.key.field();
    if (!field || !is_field_here(draft, *field, fitting) || is_frameworks_own(draft, entry) ||
        is_projects_own(draft, *field)) {
      take_own_key(draft, entry);
    } else if (is_stored_default(draft, *field, entry)) {
      draft.slots[*field].input = &entry;
    } else {
      take_field(draft, *field, entry);
    }
  }
}

/// Of a launch config or an axolotl config, only the FSDP settings are converted.
void take_framework_config(Draft& draft) {
  const bool launcher = draft.config.dialect == Dialect::accelerate;
  std::size_t left = 0;
  for (const Entry& entry : draft.config.entries()) {
    if (entry.key == "fsdp_config" || (!launcher && entry.key == "fsdp")) {
      draft.slots[entry.key == "fsdp" ? Field::fsdp : Field::fsdp_config].input = &entry;
    } else if (!launcher && entry.key == "output_dir") {
      take_field(draft, Field::output_dir, entry);
    } else if (entry.key != (launcher ? "distributed_type" : "fsdp_version")) {
      const Action action = launcher ? Action::runtime : Action::unsupported;
      draft.record({{}, entry.key, entry.value.unknown() ? Action::secret : action, &entry.value});
      ++left;
    }
  }
  if (launcher && !draft.config.root.find("distributed_type")) {
    draft.findings
        .warning(Rule::invalid_launch_config, "distributed_type", {},
                 "the launch config has no `distributed_type`, and is taken for FSDP")
        .with_help("`accelerate launch` refuses it as it is");
  }
  const Value* precision = draft.config.root.find("mixed_precision");
  if (launcher && precision && among({"bf16", "fp16"}, precision->text())) {
    draft.findings
        .note(Rule::launcher_setting, "mixed_precision", precision->span(),
              "mixed precision stays with the launcher")
        .with_help(concat("`--set ", precision->text(), "=true` makes it an argument"));
  } else if (!launcher && left > 0) {
    draft.findings.note(Rule::unsupported_value, {}, {},
                        concat("only the FSDP settings are converted; ",
                               count_of(left, "other key"), " of axolotl's own stay behind"));
  }
}

void report_hidden_flags(Draft& draft) {
  if (!draft.config.is_partial) return;
  draft.findings.warning(
      Rule::unknown_value, {}, draft.config.command ? draft.config.command->span : Span(),
      draft.config.command
          ? "the command may get further arguments from an expansion or a file; they "
            "are not in the output"
          : "other files or the code may add arguments, which are not in the output");
}

}  // namespace

void take_in(Draft& draft) {
  const bool has_arguments = draft.config.dialect == Dialect::arguments;
  draft.wanted =
      default_settings(has_arguments && !draft.is_assumed() ? draft.source : draft.target);
  if (has_arguments) {
    take_arguments(draft);
  } else if (draft.config.dialect != Dialect::fsdp) {
    take_framework_config(draft);
  }
  report_hidden_flags(draft);
}

}  // namespace trainargs
