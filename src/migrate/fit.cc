// Values and fields that the target lacks, once the declared steps have done what they can.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/draft.h"
#include "migrate/new_defaults.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

bool is_given(const Draft& draft, Field field) {
  return draft.slots[field].input || draft.slots[field].stated;
}

/// The field under which the input has the value.
Field input_field(const Draft& draft, Field field) {
  for (const Field other : kAllFields) {
    if (draft.slots[other].moved_to == field && draft.slots[other].input &&
        !draft.slots[field].input)
      return other;
  }
  return field;
}

/// Leaves out a setting that the target cannot express: an error if the model depends on it.
void give_up(Draft& draft, Field field, std::string message, std::string_view help,
             bool affects_model) {
  const Field named = input_field(draft, field);
  if (affects_model) {
    draft.cannot_carry(name_of(named), draft.span(field), std::move(message), help);
  } else {
    draft.findings
        .add(is_given(draft, named) ? Severity::warning : Severity::note, Rule::dropped_setting,
             name_of(named), draft.span(field), std::move(message))
        .with_help(std::string(help));
  }
  draft.besides_fields.emplace_back(name_of(field), draft.wanted[field]);
  draft.slots[named].action = Action::unsupported;
  draft.slots[named].moved_to.reset();
  draft.clear(field, Action::unsupported);
}

bool target_takes(const Draft& draft, Field field, std::string_view choice) {
  return has(draft.target, field) ? releases_with_choice(field, choice).contains(draft.target)
                                  : draft.target_default(field).text() == choice;
}

void substitute_choice(Draft& draft, Field field) {
  std::string_view choice = draft[field].text();
  std::string_view caveat;
  for (const Substitute& substitute : kSubstitutes) {
    if (substitute.field != field || substitute.value != choice ||
        target_takes(draft, field, choice))
      continue;
    choice = substitute.becomes;
    if (!substitute.caveat.empty()) caveat = substitute.caveat;
  }
  if (choice == draft[field].text() || !target_takes(draft, field, choice)) return;
  if (!caveat.empty()) {
    draft.findings.warning(Rule::replaced_value, name_of(field), draft.span(field),
                           concat(draft.target_name(), " has no ", brief(draft[field]), " for `",
                                  name_of(field), "`, so it becomes \"", choice, "\": ", caveat));
  }
  draft.set(field, choice);
  draft.slots[field].action = Action::converted;
}

void fit_choices(Draft& draft, Field field) {
  if (draft[field].string()) substitute_choice(draft, field);
  if (!has(draft.target, field) || info(field).choices_unenforced) return;
  // A word that no release knows is a slip, which validation reports.
  const auto is_lost = [&](std::string_view word) {
    return !releases_with_choice(field, word).empty() && !choices_of(field, draft.target).empty() &&
           !target_takes(draft, field, word);
  };
  const std::vector<std::string_view> words = words_of(draft[field]);
  const auto lost = std::ranges::find_if(words, is_lost);
  if (lost == words.end()) return;
  std::string message =
      concat(draft.target_name(), " has no \"", *lost, "\" for `", name_of(field), "`");
  if (field == Field::report_to) {
    List rest(words.begin(), words.end());
    std::erase_if(rest, [&](const Value& word) { return is_lost(word.text()); });
    draft.findings.warning(Rule::dropped_setting, name_of(field), draft.span(field),
                           std::move(message));
    draft.set(field, std::move(rest));
  } else {
    give_up(draft, field, std::move(message),
            concat("choose another with `--set ", name_of(field), "=VALUE`"),
            info(field).affects_model || field == Field::save_strategy);
  }
}

void fit_accelerator_options(Draft& draft) {
  constexpr Field kField = Field::accelerator_config;
  Mapping options = *draft[kField].mapping();
  const auto is_lost = [&](const Entry& entry) {
    const FieldInfo* option = find_accelerator_option(entry.key);
    if (!option || option->releases.contains(draft.target)) return false;
    const std::string key = dotted(name_of(kField), entry.key);
    std::string message = concat(draft.target_name(), " has no `", key, "`");
    if (entry.value.mapping()) {
      draft.cannot_carry(name_of(kField), entry.key_span, std::move(message), {});
    } else {
      draft.findings.warning(Rule::dropped_setting, key, entry.key_span, std::move(message));
    }
    return true;
  };
  if (std::erase_if(options, is_lost) > 0)
    draft.set(kField, options.empty() ? Value() : Value(std::move(options)));
}

/// A null that the source took, and that would crash the target's Trainer.
void replace_null(Draft& draft, Field field) {
  const Value value = field == Field::max_grad_norm ? Value(0.0) : draft.target_default(field);
  draft.findings.note(Rule::replaced_value, name_of(field), draft.span(field),
                      concat(draft.target_name(), " crashes if `", name_of(field),
                             "` is null, so it becomes ", brief(value), ", which does the same"));
  draft.set(field, value);
}

bool is_lost_null(const Draft& draft, Field field) {
  const bool is_idle = field == Field::num_train_epochs && draft[Field::max_steps].number() > 0;
  return (field == Field::max_grad_norm || is_idle) && draft[field].is_null() &&
         (era_of(field, draft.target).types & kNullType) == 0;
}

void fit_type(Draft& draft, Field field) {
  const Value& value = draft[field];
  const Value& fallback = draft.target_default(field);
  const Types types = era_of(field, draft.target).types;
  if (field == Field::include_num_input_tokens_seen && value.string() && fallback.boolean()) {
    if (value.text() == "non_padding") {
      draft.findings.warning(Rule::replaced_value, name_of(field), draft.span(field),
                             concat(draft.target_name(), " counts padding among the tokens seen"));
    }
    draft.set(field, value.text() != "no");
  } else if (field == Field::eval_steps && value.is_null() && fallback.number()) {
    // The first releases had an interval of their own, and did not follow logging_steps.
    const bool evaluates = draft[Field::evaluate_during_training].truthy();
    draft.wanted[field] = evaluates ? draft.wanted[Field::logging_steps] : &fallback;
  } else if (field == Field::debug && value.string() && fallback.boolean()) {
    draft.set(field, value.truthy());
  } else if (!value.truthy() && !fallback.truthy() && !value.number() &&
             !draft.slots[field].stated &&
             (value.is_null() ||
              (value.mapping() && value == *default_settings(draft.source)[field]))) {
    if (field == Field::hub_private_repo && value != fallback) {
      draft.findings.note(Rule::changed_default, name_of(field), draft.span(field),
                          concat(draft.target_name(),
                                 " makes a new Hub repository public, "
                                 "whatever the organisation's default"));
    }
    draft.wanted[field] = &fallback;  // another spelling of "not set"
  } else if (value.real() && (types & kNumberType) == 0 && name_of(field).ends_with("_steps") &&
             *value.real() > 0 && *value.real() < 1 &&
             (era_of(field, draft.source).types & kNumberType) != 0) {
    give_up(draft, field,
            concat("in ", draft.target_name(), " `", name_of(field),
                   "` is a number of steps, never a ratio"),
            concat("choose `--set ", name_of(field), "=N`"), true);
  } else if (field == Field::accelerator_config && value.mapping()) {
    fit_accelerator_options(draft);
  } else {
    const auto [typed, meant] = spellings_of(field, value, draft.target, false, draft.result.pool);
    if (typed != &value) draft.slots[field].spelled = nullptr;
    draft.wanted[field] = meant;
  }
}

void retire(Draft& draft, Field field) {
  const Value& value = draft[field];
  const Value& neutral = draft.target_default(field);
  // Where null stands for "not set", false and 0 are settings.
  const bool is_setting = neutral.is_null() && (value.boolean() || value.number());
  if (&value == &neutral || value == neutral ||
      (!value.truthy() && !neutral.truthy() && !is_setting) ||
      (field == Field::include_num_input_tokens_seen && value.text() == "no")) {
    draft.clear(field);
    return;
  }
  const Deprecation* deprecation =
      draft.target > info(field).releases.last() ? deprecation_of(field) : nullptr;
  bool affects_model = deprecation && deprecation->step == StepKind::none
                           ? deprecation->kind == DeprecationKind::cannot_be_carried
                           : info(field).affects_model;
  if (field == Field::average_tokens_across_devices)
    affects_model = draft.result.machine.devices > 1;
  if (field == Field::length_column_name) affects_model = false;
  if (field == Field::torch_compile && draft[Field::torchdynamo].truthy())
    return draft.clear(field, Action::derived);  // its backend was carried, and turns it on
  give_up(draft, field,
          concat(draft.target_name(), " has no `", name_of(field), "`, which was ", brief(value)),
          deprecation ? deprecation->help
                      : concat("it arrives in ", name_of(info(field).releases.first())),
          affects_model);
}

}  // namespace

void fit_to_target(Draft& draft) {
  const bool converts = draft.needs_converting();
  const Settings& defaults = default_settings(draft.target);
  for (const Field field : kAllFields) {
    const Slot& slot = draft.slots[field];
    if (draft.wanted[field] == defaults[field] && !slot.stated) continue;
    if (slot.fixed || field == Field::fsdp || field == Field::fsdp_config) continue;
    // A first default that names something, such as a Space, was not how the source behaved.
    if (!has(draft.source, field) && !info(field).affects_model && draft[field].string() &&
        draft.wanted[field] == default_settings(draft.source)[field] && !slot.stated) {
      draft.wanted[field] = defaults[field];
      continue;
    }
    if (is_lost_null(draft, field)) replace_null(draft, field);
    if (converts && !info(field).choices.empty()) fit_choices(draft, field);
    if (!has(draft.target, field)) {
      retire(draft, field);
    } else if (converts) {
      fit_type(draft, field);
    }
  }
  if (draft.is_assumed() && draft.is_moving() && draft.config.dialect == Dialect::arguments)
    name_changed_defaults(draft);
}

}  // namespace trainargs
