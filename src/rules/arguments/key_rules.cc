// Keys that are unknown, removed, deprecated or too new.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "catalog/classes.h"
#include "model/machine.h"
#include "model/renames.h"
#include "project/configs/spelling.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

bool is_recipe_key(const Subject& subject, std::string_view key) {
  return among(kRecipeKeys, key) || subject.is_own_key(key) || is_subclass_field(key);
}

std::string_view likely_meant(const Subject& subject, std::string_view key) {
  static const std::vector<std::string_view> kNames = [] {
    std::vector<std::string_view> names;
    // Newest first, so that of two names equally near the current one wins.
    for (const Field field : fields_of(kLatest)) names.push_back(name_of(field));
    for (const Deprecation& deprecation : kDeprecations)
      names.push_back(name_of(deprecation.field));
    // Recipes have whole families of such names: tp_size, cp_size, ep_size.
    std::erase_if(names, [](std::string_view name) { return among(kSharedNames, name); });
    return names;
  }();
  if (is_recipe_key(subject, key)) return "";
  const std::string_view name = nearest(key, kNames);
  // Beside the real key, a similar one is something else.
  return name.empty() || subject.written(*find_field(name)) ? "" : name;
}

/// Whether the release has the field, or a further fix would rename it to one that it has.
bool is_usable(Field field, Release release) {
  const Deprecation* deprecation = deprecation_of(field);
  return has(release, field) || (deprecation && deprecation->step == StepKind::rename &&
                                 has(release, deprecation->successor));
}

/// A comment, or the key by which a loader learns which class to build.
bool is_for_the_loader(std::string_view key) { return key.starts_with('_') || key == "()"; }

void unknown_keys(const Subject& subject, Diagnostics& findings) {
  constexpr std::size_t kMostSlips = 100;
  std::vector<std::pair<const Entry*, std::string_view>> slips;
  std::vector<const Entry*> others;
  for (const Entry& entry : subject.config().entries()) {
    if (slips.size() == kMostSlips) break;
    if (entry.key.field()) continue;
    if (is_machine_state(entry.key, subject.config())) {
      findings
          .error(Rule::unknown_key, entry.key, entry.key_span,
                 concat("`", entry.key, "` is machine state, which the constructor does not take"))
          .with_fix(remove_entry(entry));
    } else if (const std::string_view meant = likely_meant(subject, entry.key); !meant.empty()) {
      slips.emplace_back(&entry, meant);
    } else {
      others.push_back(&entry);
    }
  }
  for (const auto& [entry, meant] : slips) {
    Diagnostic& finding = findings.add(others.empty() ? Severity::error : Severity::warning,
                                       Rule::unknown_key, entry->key, entry->key_span,
                                       concat("`", entry->key, "` is not a Trainer argument"));
    finding.with_help(concat("did you mean `", meant, "`?"));
    if (is_usable(*find_field(meant), subject.release()))
      finding.with_fix(rename_key(*entry, meant), false);
  }
  constexpr std::size_t kMostStrays = 2;
  if (others.size() > kMostStrays || subject.config().command || subject.config().is_partial ||
      std::ranges::any_of(others, [&](const Entry* entry) {
        return is_for_the_loader(entry->key) || is_recipe_key(subject, entry->key);
      })) {
    return;
  }
  for (const Entry* entry : others) {
    findings
        .warning(Rule::unknown_key, entry->key, entry->key_span,
                 concat("`", entry->key, "` is not a Trainer argument"))
        .with_help(
            find_fsdp_key(entry->key)
                ? "FSDP settings go inside `fsdp_config`"
                : "if your script takes it, list it under `extra-fields` in .trainargs.yaml");
  }
}

bool changes_nothing(Field field, const Value& value, Release release) {
  const Value& neutral = *default_settings(release)[field];
  return value == neutral || (!is_unknown(value) && !value.truthy() && !neutral.truthy());
}

void offer_successor(const Subject& subject, const Entry& entry, const Deprecation& deprecation,
                     Diagnostic& finding) {
  const std::string_view successor = name_of(deprecation.successor);
  const Entry* taken = subject.written(deprecation.successor);
  const bool certain = !subject.release_is_guess();
  finding.with_help(concat("`", successor, "` replaced it; `trainargs migrate` converts the file"));
  if (deprecation.step == StepKind::rename) {
    finding.with_help(concat("it is now called `", successor, "`"));
    if (!taken && keeps_meaning_when_renamed(subject[deprecation.field])) {
      finding.with_fix(rename_key(entry, successor));
    } else if (!overrides_successor(subject[deprecation.field]) ||
               (taken && taken->value == entry.value)) {
      finding.with_fix(remove_entry(entry));
    }
  } else if (deprecation.step == StepKind::on_off && entry.value == Value(true)) {
    finding.with_help(concat("set `", successor, "` to \"", deprecation.value, "\""));
    if (!taken) {
      finding.with_fix(rename_key(entry, successor), certain)
          .with_fix(replace_value(entry.value, deprecation.value), certain);
    }
  } else if (deprecation.step == StepKind::warmup) {
    finding.with_help("`warmup_steps` takes a ratio below 1 in its place");
    if (!taken && entry.value.number().value_or(1) < 1)
      finding.with_fix(rename_key(entry, successor), certain);
  }
}

void overruled_key(const Subject& subject, const Entry& entry, const Deprecation& deprecation,
                   Diagnostics& findings) {
  if (subject[deprecation.field] == subject[deprecation.successor]) return;  // as in any dump
  findings
      .warning(
          Rule::ignored_key, entry.key, entry.key_span,
          concat("`", entry.key, "` does nothing beside `", name_of(deprecation.successor), "`"))
      .with_help("remove one of the two");
}

/// Many scripts declare a flag of the old name themselves, and hand its value to the constructor.
bool may_be_declared_by_script(const Subject& subject, const Deprecation& deprecation) {
  return has(kLatest, deprecation.field) && has_keys_besides_fields(subject.config());
}

void old_key(const Subject& subject, const Entry& entry, const Deprecation& deprecation,
             Diagnostics& findings) {
  const Release release = subject.release();
  const bool idle = changes_nothing(deprecation.field, subject[deprecation.field], release);
  const bool replaced = has_taken_over(deprecation, release) && has(release, deprecation.successor);
  const bool removed = !has(release, deprecation.field);
  if (!removed && (idle || !replaced)) return;
  // Most people run a release that has only the old name, and none refuses it yet.
  if (has(kLatest, deprecation.field) && subject.release_is_guess()) return;
  if (subject.is_overruled(deprecation))
    return overruled_key(subject, entry, deprecation, findings);
  Diagnostic& finding =
      removed
          ? findings.error(
                Rule::removed_key, entry.key, entry.key_span,
                concat("`", entry.key, "` was removed in Transformers ", deprecation.goes_in))
          : findings.warning(Rule::deprecated_key, entry.key, entry.key_span,
                             concat("`", entry.key, "` is deprecated, and goes in Transformers ",
                                    deprecation.goes_in));
  finding.with_help(std::string(deprecation.help));
  if (replaced) offer_successor(subject, entry, deprecation, finding);
  if (may_be_declared_by_script(subject, deprecation)) finding.fix_is_safe = false;
  // In `--switch "$@"`, what looks like the value may be further flags.
  const bool may_hold_flags = subject.config().is_partial && entry.value.unknown() &&
                              era_of(deprecation.field, release).flag == FlagKind::on_off;
  if (finding.fix.empty() && (idle || deprecation.kind == DeprecationKind::no_effect) &&
      !may_hold_flags) {
    // Scripts read some of these arguments themselves, and logs would move.
    finding.with_fix(remove_entry(entry), idle && !subject.release_is_guess());
  }
}

void too_new_key(const Subject& subject, const Entry& entry, Field field, Diagnostics& findings) {
  Diagnostic& finding = findings.error(
      Rule::too_new_key, entry.key, entry.key_span,
      concat("`", entry.key, "` arrives in Transformers ", name_of(info(field).releases.first()),
             "; ", subject.release_name(), " does not have it"));
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.successor != field || !has(subject.release(), deprecation.field)) continue;
    finding.with_help(concat("this release has `", name_of(deprecation.field), "` for it"));
    if (deprecation.step == StepKind::rename && !subject.written(deprecation.field)) {
      finding.with_fix(rename_key(entry, name_of(deprecation.field)), !subject.release_is_guess());
    }
    break;
  }
}

void ignored_logging_dir(const Subject& subject, Diagnostics& findings) {
  const Entry* entry = subject.written(Field::logging_dir);
  if (!entry || !entry->value.truthy() || !has(subject.release(), Field::logging_dir) ||
      !subject.behaves(Behaviour::logging_dir_ignored)) {
    return;
  }
  findings
      .warning(Rule::ignored_key, entry->key, entry->key_span,
               concat("Transformers ", subject.release_name(), " ignores `logging_dir`"))
      .with_help(
          concat("set the environment variable TENSORBOARD_LOGGING_DIR to ", brief(entry->value)));
}

void missing_output_dir(const Subject& subject, Diagnostics& findings) {
  if (era_of(Field::output_dir, subject.release()).default_kind != DefaultKind::required ||
      !subject[Field::output_dir].is_null() || subject.release_is_guess()) {
    return;
  }
  findings
      .warning(Rule::missing_output_dir, "output_dir", subject.span(Field::output_dir),
               concat("`output_dir` is not set, and Transformers ", subject.release_name(),
                      " requires it"))
      .with_help("add it; `migrate` takes `--set output_dir=FOLDER`");
}

}  // namespace

bool is_about_a_name(const Diagnostic& finding) {
  return finding.rule == Rule::removed_key || finding.rule == Rule::too_new_key ||
         finding.rule == Rule::unknown_key || finding.rule == Rule::deprecated_key;
}

void check_keys(const Subject& subject, Diagnostics& findings) {
  bool has_unknown = false;
  for (const Entry& entry : subject.config().entries()) {
    const std::optional<Field> field = entry.key.field();
    has_unknown = has_unknown || (!field && !subject.is_own_key(entry.key));
    if (!field || !subject.written(*field)) continue;
    if (subject.release().index < info(*field).releases.first().index) {
      too_new_key(subject, entry, *field, findings);
    } else if (const Deprecation* deprecation = deprecation_of(*field)) {
      old_key(subject, entry, *deprecation, findings);
    }
  }
  if (has_unknown) unknown_keys(subject, findings);
  ignored_logging_dir(subject, findings);
  missing_output_dir(subject, findings);
}

}  // namespace trainargs
