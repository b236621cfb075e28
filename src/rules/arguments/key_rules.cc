// Keys of TrainingArguments that are removed, deprecated or too new.
#include "base/json_text.h"
#include "base/text.h"
#include "model/renames.h"
#include "project/configs/spelling.h"
#include "rules/code/module_subject.h"
#include "rules/missing_names.h"
#include "rules/rules.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

VersionedKey versioned(const Subject& subject, const Entry& entry, Field field, bool matters) {
  return {subject,
          entry,
          Library::transformers,
          "",
          ReleaseSet::of(subject.release()),
          info(field).releases,
          {},
          matters};
}

bool changes_nothing(Field field, const Value& value, Release release) {
  const Value& neutral = *default_settings(release)[field];
  return value == neutral || (!is_unknown(value) && !value.truthy() && !neutral.truthy());
}

/// `group_by_length=flag` in Python.
void offer_condition(const Subject& subject, const Entry& entry, const Deprecation& deprecation,
                     Finding& finding) {
  const Code* call = subject.config().code.get();
  const python::NodeId value = call ? keyword_value(call->module->tree, call->call, entry.key) : 0;
  if (value == 0 || subject.may_be_set_elsewhere(name_of(deprecation.successor))) return;
  ModuleSubject code(subject);
  const Value& otherwise = *default_settings(subject.release())[deprecation.successor];
  Rewriting fix(code.module);
  fix.add({python::replace_node(
      code.tree, code.tree.parent(value),
      concat(name_of(deprecation.successor), "=\"", deprecation.value, "\" if ",
             as_operand(code.tree, value), " else ", python::python_literal(otherwise)))});
  if (!is_read_in_project(*call, entry.key))
    code.offer(finding, fix, {Library::transformers, info(deprecation.successor).releases});
}

void offer_successor(const Subject& subject, const Entry& entry, const Deprecation& deprecation,
                     Finding& finding) {
  const std::string_view successor = name_of(deprecation.successor);
  const Entry* taken = subject.written(deprecation.successor);
  finding.with_help(concat("`", successor, "` replaced it; `trainargs migrate` converts the file"));
  if (deprecation.step == StepKind::rename) {
    finding.with_help(concat("it is now called `", successor, "`"));
    if (!taken && keeps_meaning_when_renamed(subject[deprecation.field])) {
      offer_rename(subject, entry, successor, finding);
    } else if (!overrides_successor(subject[deprecation.field]) ||
               (taken && taken->value == entry.value)) {
      finding.with_fix(remove_entry(entry));
    }
  } else if (deprecation.step == StepKind::on_off && entry.value == Value(true)) {
    finding.with_help(concat("set `", successor, "` to \"", deprecation.value, "\""));
    if (!taken) {
      offer_rename(subject, entry, successor, finding);
      finding.with_fix(replace_value(entry.value, deprecation.value));
    }
  } else if (deprecation.step == StepKind::on_off && entry.value.unknown() && !taken) {
    finding.with_help(
        concat("set `", successor, "` to \"", deprecation.value, "\" where it is true"));
    offer_condition(subject, entry, deprecation, finding);
  } else if (deprecation.step == StepKind::warmup) {
    finding.with_help("`warmup_steps` takes a ratio below 1 in its place");
    // Only below 1 does it mean the same, and a ratio of 1 is hardly ever meant.
    const bool is_below_one = entry.value.number().value_or(1) < 1;
    const std::optional<double> steps = taken ? taken->value.number() : 0.0;
    if (steps > 0.0) {
      finding.with_fix(remove_entry(entry));  // the steps won
    } else if (steps && (is_below_one || entry.value.unknown())) {
      offer_rename(subject, entry, successor, finding, is_below_one || subject.has_target());
      if (taken) finding.with_fix(remove_entry(*taken));
    }
  }
}

void overruled_key(const Subject& subject, const Entry& entry, const Deprecation& deprecation,
                   Findings& findings) {
  if (subject[deprecation.field] == subject[deprecation.successor]) return;  // as in any dump
  if (is_read_by_project(subject.config(), entry.key)) return;
  findings
      .add(kAdvice, Rule::ignored_key, entry.key, entry.key_span,
           concat("`", entry.key, "` does nothing beside `", name_of(deprecation.successor), "`"))
      .with_help("remove one of the two");
}

/// Many scripts declare a flag of the old name themselves, and hand its value to the constructor.
bool may_be_declared_by_script(const Subject& subject, const Deprecation& deprecation) {
  return has(kLatest, deprecation.field) && has_keys_besides_fields(subject.config());
}

void old_key(const Subject& subject, const Entry& entry, const Deprecation& deprecation,
             Findings& findings) {
  const Release release = subject.release();
  const bool idle = changes_nothing(deprecation.field, subject[deprecation.field], release);
  const bool replaced = has_taken_over(deprecation, release) && has(release, deprecation.successor);
  const bool removed = !has(release, deprecation.field);
  if (!removed && (idle || !replaced)) return;
  // Most people run a release that has only the old name, and none refuses it yet.
  if (has(kLatest, deprecation.field) && subject.release_is_guess()) return;
  if (subject.is_overruled(deprecation))
    return overruled_key(subject, entry, deprecation, findings);
  const bool is_needless = idle || deprecation.kind == DeprecationKind::no_effect;
  Finding& finding =
      removed ? report_removed(versioned(subject, entry, deprecation.field, !is_needless), findings)
              : findings.add(kAdvice.of_name(), Rule::deprecated_key, entry.key, entry.key_span,
                             concat("`", entry.key, "` is deprecated, and goes in Transformers ",
                                    deprecation.goes_in));
  finding.with_help(std::string(deprecation.help));
  if (replaced) offer_successor(subject, entry, deprecation, finding);
  if (may_be_declared_by_script(subject, deprecation)) finding.fix_is_safe = false;
  // In `--switch "$@"`, what looks like the value may be further flags.
  const bool may_hold_flags = subject.config().is_partial && entry.value.unknown() &&
                              era_of(deprecation.field, release).flag == FlagKind::on_off;
  if (finding.fix.empty() && is_needless && !may_hold_flags) {
    finding.with_fix(remove_entry(entry), idle || removed);
  } else if (finding.fix.empty() && deprecation.kind == DeprecationKind::cannot_be_carried) {
    finding.with_more_help(kChangesTraining).with_fix(remove_entry(entry), false);
  }
}

void too_new_key(const Subject& subject, const Entry& entry, Field field, Findings& findings) {
  const bool matters = !changes_nothing(field, subject[field], subject.release());
  Finding& finding =
      report_too_new(versioned(subject, entry, field, matters), subject.release_name(), findings);
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.successor != field || !has(subject.release(), deprecation.field)) continue;
    finding.with_help(concat("this release has `", name_of(deprecation.field), "` for it"));
    if (deprecation.step == StepKind::rename && !subject.written(deprecation.field) &&
        subject.may_fix_backwards()) {
      offer_rename(subject, entry, name_of(deprecation.field), finding);
    }
    break;
  }
}

void ignored_logging_dir(const Subject& subject, Findings& findings) {
  const Entry* entry = subject.written(Field::logging_dir);
  if (!entry || !entry->value.truthy() || !has(subject.release(), Field::logging_dir) ||
      !subject.behaves(Behaviour::logging_dir_ignored) ||
      is_read_by_project(subject.config(), entry->key)) {
    return;
  }
  findings
      .add(kAdvice, Rule::ignored_key, entry->key, entry->key_span,
           concat("Transformers ", subject.release_name(), " ignores `logging_dir`"))
      .with_help(
          concat("set the environment variable TENSORBOARD_LOGGING_DIR to ", brief(entry->value)));
}

void missing_output_dir(const Subject& subject, Findings& findings) {
  if (era_of(Field::output_dir, subject.release()).default_kind != DefaultKind::required ||
      !subject[Field::output_dir].is_null() || subject.release_is_guess() ||
      subject.config().chain[RunLink::library].confidence == Confidence::guessed) {
    return;
  }
  findings
      .add(kAdvice, Rule::missing_output_dir, "output_dir", subject.span(Field::output_dir),
           concat("`output_dir` is not set, and Transformers ", subject.release_name(),
                  " requires it"))
      .with_help("add it; `migrate` takes `--set output_dir=FOLDER`");
}

}  // namespace

void check_keys(const Subject& subject, Findings& findings) {
  for (const Entry& entry : subject.config().entries()) {
    const std::optional<Field> field = entry.key.field();

    if (!field || !subject.written(*field)) continue;
    if (subject.release().index < info(*field).releases.first().index) {
      too_new_key(subject, entry, *field, findings);
    } else if (const Deprecation* deprecation = deprecation_of(*field)) {
      old_key(subject, entry, *deprecation, findings);
    }
  }

  ignored_logging_dir(subject, findings);
  missing_output_dir(subject, findings);
}

}  // namespace trainargs
