// When the run logs, evaluates, saves and warms up.
#include <cmath>

#include "base/json_text.h"
#include "base/text.h"
#include "model/renames.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

bool goes_by_steps(const Subject& s, Field strategy) { return s[strategy].text() == "steps"; }

/// The first of the fields that the file sets: where a finding about all of them points.
Field first_written(const Subject& s, std::initializer_list<Field> fields) {
  for (const Field field : fields) {
    if (s.written(field)) return field;
  }
  return *fields.begin();
}

Finding& crash_at(const Subject& s, Rule rule, Field field, std::string message,
                  Findings& findings) {
  return findings.add(kCrash, rule, s.key(field), s.span(field), std::move(message));
}

void invalid_steps(const Subject& s, Findings& findings) {
  for (const auto& [strategy, field] : {std::pair{Field::logging_strategy, Field::logging_steps},
                                        {Field::eval_strategy, Field::eval_steps},
                                        {Field::save_strategy, Field::save_steps}}) {
    if (!goes_by_steps(s, strategy) || !s.knows(field)) continue;
    const std::optional<double> steps = s[field].number();
    const bool inherited = field == Field::eval_steps && &s[field] == &s[Field::logging_steps];
    const bool is_unset =
        !steps || (field == Field::logging_steps && steps == 0) || (inherited && steps <= 0);
    if (is_unset && s.behaves(Behaviour::checks_step_settings)) {
      crash_at(
          s, Rule::invalid_steps, first_written(s, {field, strategy}),
          concat("`", s.key(strategy), "` is \"steps\", so `", name_of(field), "` must be above 0"),
          findings)
          .with_help(concat("give an interval, or set `", s.key(strategy), "` to \"no\""));
    } else if (steps > 1 && *steps != std::trunc(*steps) &&
               s.behaves(Behaviour::rejects_fractional_step_counts)) {
      crash_at(s, Rule::invalid_steps, inherited ? Field::logging_steps : field,
               concat("`", name_of(field), "` is ", brief(s[field]),
                      ": above 1 it must be a whole number"),
               findings);
    }
  }
}

bool needs_checkpoint_at_evaluation(const Subject& s) {
  return s.is_on(Field::load_best_model_at_end) && s.behaves(Behaviour::checks_step_settings) &&
         s.knows(Field::eval_strategy) && s.knows(Field::save_strategy) &&
         !(s[Field::save_strategy].text() == "best" &&
           s.behaves(Behaviour::save_best_needs_no_matching_strategy));
}

void strategy_mismatch(const Subject& s, Findings& findings) {
  if (!needs_checkpoint_at_evaluation(s) || s[Field::eval_strategy] == s[Field::save_strategy])
    return;
  const std::string_view evaluation = s.written(Field::eval_strategy)
                                          ? s.key(Field::eval_strategy)
                                          : name_of(evaluation_field(s.release()));
  crash_at(s, Rule::strategy_mismatch, Field::load_best_model_at_end,
           concat("`load_best_model_at_end` needs matching strategies, but `", evaluation, "` is ",
                  brief(s[Field::eval_strategy]), " and `save_strategy` is ",
                  brief(s[Field::save_strategy])),
           findings)
      .with_help("give both the same value, or turn `load_best_model_at_end` off");
}

void steps_not_multiple(const Subject& s, Findings& findings) {
  const std::optional<double> save = s[Field::save_steps].number();
  const std::optional<double> eval = s[Field::eval_steps].number();
  if (!needs_checkpoint_at_evaluation(s) || !goes_by_steps(s, Field::eval_strategy) ||
      !goes_by_steps(s, Field::save_strategy) || !save || !eval || eval == 0 ||
      std::fmod(*save, *eval) == 0) {
    return;
  }
  // The constructor scales ratios by a million, to forgive rounding.
  constexpr double kScale = 1e6;
  const bool nearly = save < 1 && eval < 1 && std::fmod(*save * kScale, *eval * kScale) == 0;
  if (nearly && !s.behaves(Behaviour::rejects_inexact_step_ratios)) return;
  crash_at(
      s, Rule::steps_not_multiple,
      first_written(s, {Field::save_steps, Field::eval_steps, Field::load_best_model_at_end}),
      concat("`save_steps` (", brief(s[Field::save_steps]), ") is not ", nearly ? "exactly " : "",
             "a multiple of `eval_steps` (", brief(s[Field::eval_steps]), ")"),
      findings)
      .with_help("`load_best_model_at_end` needs an evaluation at every checkpoint");
}

void missing_evaluation(const Subject& s, Findings& findings) {
  if (!among({"reduce_lr_on_plateau", "greedy"}, s[Field::lr_scheduler_type].text()) ||
      s[Field::eval_strategy].text() != "no") {
    return;
  }
  crash_at(s, Rule::missing_evaluation, Field::lr_scheduler_type,
           concat("the scheduler ", brief(s[Field::lr_scheduler_type]),
                  " needs evaluations, and there are none"),
           findings)
      .with_help(
          concat("set `", name_of(evaluation_field(s.release())), "` to \"steps\" or \"epoch\""));
}

/// The Trainer hands this schedule an argument that it does not take.
void broken_schedule(const Subject& s, Findings& findings) {
  if (s[Field::lr_scheduler_type].text() != "warmup_stable_decay" ||
      !s.behaves(Behaviour::stable_decay_crashes))
    return;
  crash_at(s, Rule::invalid_choice, Field::lr_scheduler_type,
           concat("the Trainer of Transformers ", s.release_name(),
                  " crashes on \"warmup_stable_decay\""),
           findings)
      .with_help("use a later release, or another schedule");
}

void missing_metric(const Subject& s, Findings& findings) {
  if (s[Field::save_strategy].text() != "best" || !s[Field::metric_for_best_model].is_null())
    return;
  crash_at(s, Rule::missing_metric, Field::save_strategy,
           "`save_strategy` is \"best\", but no `metric_for_best_model` says what is best",
           findings);
}

void unsaved_best_checkpoint(const Subject& s, Findings& findings) {
  const std::string_view evaluation = s[Field::eval_strategy].text();
  const std::string_view saving = s[Field::save_strategy].text();
  if (!s.behaves(Behaviour::records_unsaved_best_checkpoint) ||
      !s.is_on(Field::metric_for_best_model) || among({"", "no"}, evaluation) ||
      among({"", "best"}, saving)) {
    return;
  }
  const std::optional<double> save = s[Field::save_steps].number();
  const std::optional<double> eval = s[Field::eval_steps].number();
  if (evaluation == saving && (saving == "epoch" || !save || !eval || std::fmod(*eval, *save) == 0))
    return;
  const Field at = first_written(
      s, {Field::metric_for_best_model, Field::load_best_model_at_end, Field::eval_strategy});
  findings
      .add(kAdvice, Rule::unsaved_best_checkpoint, s.key(at), s.span(at),
           concat("the best evaluation may fall on a step that is never saved; Transformers ",
                  s.release_name(), " records that checkpoint anyway",
                  s.is_on(Field::save_total_limit) ? ", and the run then crashes" : ""))
      .with_help("save at every evaluation, or use Transformers 4.50 or later");
}

void two_warmups(const Subject& s, Findings& findings) {
  if (!has(s.release(), Field::warmup_ratio) || !s.is_on(Field::warmup_steps)) return;
  const Value& ratio = s[Field::warmup_ratio];
  if (ratio_decides_warmup(ratio, s[Field::warmup_steps], s.release())) {
    if (!ratio.number() || ratio == s[Field::warmup_steps] ||
        !s.behaves(Behaviour::warmup_steps_take_a_ratio) ||
        is_read_by_project(s.config(), "warmup_steps")) {
      return;
    }
    findings.add(
        kAdvice, Rule::ignored_key, "warmup_steps", s.span(Field::warmup_steps),
        concat("in Transformers ", s.release_name(), " `warmup_ratio` overwrites `warmup_steps`"));
  } else if (s.is_on(Field::warmup_ratio) && !is_read_by_project(s.config(), "warmup_ratio")) {
    findings.add(kNote, Rule::ignored_key, "warmup_ratio", s.span(Field::warmup_ratio),
                 "`warmup_ratio` does nothing beside a positive `warmup_steps`");
  }
}

}  // namespace

void check_schedule(const Subject& subject, Findings& findings) {
  for (const auto rule : {invalid_steps, strategy_mismatch, steps_not_multiple, missing_evaluation,
                          broken_schedule, missing_metric, unsaved_best_checkpoint, two_warmups}) {
    rule(subject, findings);
  }
}

}  // namespace trainargs
