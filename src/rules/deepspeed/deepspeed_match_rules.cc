// The values of a DeepSpeed config that the Trainer compares with its own arguments.
#include <algorithm>
#include <cmath>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
#include "rules/deepspeed/deepspeed_rules.h"

namespace trainargs {
namespace {

using Giver = DeepSpeedRun::Giver;
using Fields = std::initializer_list<Field>;

/// As Python compares, for which true is 1.
bool is_same(const Value& given, const Value& wanted) {
  if (wanted.boolean()) return given == wanted || given.number() == (*wanted.boolean() ? 1 : 0);
  if (given.list() && wanted.list())
    return std::ranges::equal(*given.list(), *wanted.list(), is_same);
  return given == wanted || (wanted.number() && deepspeed_number(&given) == wanted.number());
}

/// A release that nobody named is no excuse for being older than the comparison.
bool compares(const DeepSpeedSubject& s, std::string_view path) {
  const ReleaseSet releases =
      find_filled_value(path)->releases & versions_that(DeepSpeedBehaviour::compares_values);
  const Release release = s.arguments.release();
  if (!s.arguments.stack().has(Library::transformers)) return release <= releases.last();
  return releases.contains(release) && (s.run.giver == Giver::arguments ||
                                        s.behaves(DeepSpeedBehaviour::goes_through_accelerate));
}

/// `fields` give `wanted`, and the first is the one to name.
void compare(const DeepSpeedSubject& s, std::string_view path, Fields fields, const Value& wanted,
             std::string_view words = {}) {
  const Value* value = compared(s, path);
  if (!value || is_same(*value, wanted)) return;
  const Field field = *fields.begin();
  const std::string other =
      words.empty() ? concat("the Trainer's `", name_of(field), "` is ") : std::string(words);
  offer_auto(s, *value,
             s.report(crash_with(s, fields), Rule::deepspeed_mismatch, path, value->span(), field,
                      concat("DeepSpeed's `", path, "` is ", brief(*value), " but ", other,
                             brief(wanted), s.arguments.written(field) ? "" : " by default")));
}

void plain_values(const DeepSpeedSubject& s) {
  for (const FilledValue& filled : kFilledValues) {
    if (!filled.field || !s.known(*filled.field)) continue;
    if (filled.field == Field::per_device_train_batch_size &&
        s.arguments.is_on(Field::auto_find_batch_size))
      continue;
    compare(s, filled.path, {*filled.field}, *s.known(*filled.field));
  }
  const Value* first = s.known(Field::adam_beta1);
  const Value* second = s.known(Field::adam_beta2);
  if (!first || !second) return;
  const bool names_second = !s.given(Field::adam_beta1) && s.given(Field::adam_beta2);
  compare(s, "optimizer.params.betas",
          {names_second ? Field::adam_beta2 : Field::adam_beta1,
           names_second ? Field::adam_beta1 : Field::adam_beta2},
          List{*first, *second}, "the Trainer's `adam_beta1` and `adam_beta2` are ");
}

/// In a config of the launcher's, Accelerate sets the precision before the Trainer compares it. It
/// goes by `fp16` and `bf16`, or else by the launcher. `field` is the one that gives `wanted`.
void launchers_precision(const DeepSpeedSubject& s, std::string_view path, Field field,
                         bool wanted) {
  const std::string_view name = top_key(path);
  const bool is_left_open = !s.run.find(name) || is_auto(s.run.find(path));
  const bool is_passed_on = s.behaves(DeepSpeedBehaviour::takes_launchers_precision) ||
                            !s.arguments.stack().has(Library::transformers);
  if (s.run.giver == Giver::arguments || !is_left_open || !is_passed_on || !s.known(Field::fp16) ||
      !s.known(Field::bf16)) {
    return;
  }
  const Value* precision = s.launch->setting("mixed_precision");
  if (precision && is_unknown(*precision)) return;
  std::string_view chosen = precision ? precision->text() : "";
  for (const Field own : {Field::bf16, Field::fp16}) {
    if (s.arguments.is_on(own)) chosen = name_of(own);
  }
  if ((chosen == name) == wanted) return;
  s.report(crash_with(s, {*find_field(name)}), Rule::deepspeed_mismatch, path,
           precision ? precision->span() : Span(), field,
           concat("the launcher's `mixed_precision` turns ", name, wanted ? " off" : " on",
                  " in DeepSpeed, but `", name_of(field), "` is ", brief(wanted)))
      .with_help(concat("pass `--", name, "` to the script too"));
}

void precisions(const DeepSpeedSubject& s) {
  const bool uses_apex = s.arguments[Field::half_precision_backend].text() == "apex" ||
                         s.arguments[Field::fp16_backend].text() == "apex";
  for (const auto& [path, field, in_evaluation] :
       {std::tuple{"bf16.enabled", Field::bf16, Field::bf16_full_eval},
        {"fp16.enabled", Field::fp16, Field::fp16_full_eval}}) {
    const bool wanted = s.arguments.is_on(field) || s.arguments.is_on(in_evaluation);
    if (field == Field::fp16 && uses_apex) continue;
    if (!wanted && !(s.known(field) && s.known(in_evaluation))) continue;
    const Field cause = wanted && !s.arguments.is_on(field) ? in_evaluation : field;
    compare(s, path, {cause}, wanted);
    launchers_precision(s, path, cause, wanted);
  }
  if (!uses_apex && s.known(Field::fp16_backend))
    compare(s, "amp.enabled", {Field::fp16_backend}, false, "the use of Apex is ");
}

/// The Trainer turns the evaluation's precision on too, and Accelerate refuses two.
void other_precision_in_evaluation(const DeepSpeedSubject& s) {
  if (s.run.giver != Giver::arguments || !s.behaves(DeepSpeedBehaviour::goes_through_accelerate))
    return;
  for (const auto& [field, other, path] :
       {std::tuple{Field::fp16, Field::bf16_full_eval, "bf16.enabled"},
        {Field::bf16, Field::fp16_full_eval, "fp16.enabled"}}) {
    const Value* enabled = s.run.find(path);
    if (!s.arguments.is_on(field) || !s.arguments.is_on(other) || !enabled ||
        !(is_auto(enabled) || *enabled == Value(true)))
      continue;
    s.report(crash_with(s, {field, other}), Rule::deepspeed_mismatch, path, enabled->span(), other,
             concat("`", name_of(other), "` turns `", path, "` on, which cannot go with `",
                    name_of(field), "`"))
        .with_help("under DeepSpeed, evaluate in the precision of the training");
  }
}

std::optional<double> warmup_steps(const DeepSpeedSubject& s) {
  const std::optional<double> steps = number_of(s, Field::warmup_steps);
  if (!steps || *steps >= 1) return steps;
  if (*steps == 0 && !s.known(Field::warmup_ratio)) return std::nullopt;
  const double ratio = *steps > 0 ? *steps : number_of(s, Field::warmup_ratio).value_or(0);
  const std::optional<double> total = number_of(s, Field::max_steps);
  if (ratio == 0) return 0;
  return total > 0 ? std::optional(std::ceil(*total * ratio)) : std::nullopt;
}

void step_counts(const DeepSpeedSubject& s) {
  if (number_of(s, Field::max_steps) > 0)
    compare(s, "scheduler.params.total_num_steps", {Field::max_steps}, *s.known(Field::max_steps));
  std::optional<double> warmup = warmup_steps(s);
  if (!warmup || !(*warmup < kLargestExact)) return;
  if (s.behaves(DeepSpeedBehaviour::warms_up_one_step_at_least)) warmup = std::max(*warmup, 1.0);
  constexpr std::string_view kPath = "scheduler.params.warmup_num_steps";
  const Field field =
      number_of(s, Field::warmup_ratio) > 0 && number_of(s, Field::warmup_steps) == 0
          ? Field::warmup_ratio
          : Field::warmup_steps;
  compare(s, kPath, {field}, static_cast<std::int64_t>(*warmup), "the Trainer's warmup steps are ");
  const Versions versions = deepspeed_versions(s.arguments.stack());
  const ReleaseSet refusing = versions_that(DeepSpeedBehaviour::refuses_no_warmup);
  const std::optional<Prediction> crash = versions.refusal(refusing);
  if (*warmup != 0 || !is_auto(s.run.find(kPath)) || !crash || !versions.are_stated) return;
  s.report(
       crash->resting_on(RunLink::deepspeed).doubted(crash_with(s, {field}).doubt),
       Rule::deepspeed_mismatch, kPath, s.run.find(kPath)->span(), field,
       concat("the Trainer fills in 0 warmup steps, which ", deepspeed_name(refusing), " refuses"))
      .with_help("set `warmup_steps` to 1 or more");
}

}  // namespace

std::optional<double> number_of(const DeepSpeedSubject& s, Field field) {
  return s.known(field) ? s.known(field)->number() : std::nullopt;
}

Prediction crash_with(const DeepSpeedSubject& s, std::initializer_list<Field> fields) {
  const bool is_doubtful = std::ranges::any_of(fields, [&](Field f) { return s.is_doubtful(f); });
  return kStartCrash.doubted_if(is_doubtful, "the script may give the argument another value");
}

const Value* compared(const DeepSpeedSubject& s, std::string_view path) {
  const Value* value = s.run.find(path);
  const bool is_open = !value || is_auto(value) || is_unknown(*value) || holds_unknown(*value);
  return !is_open && compares(s, path) ? value : nullptr;
}

void offer_auto(const DeepSpeedSubject& s, const Value& value, Finding& finding) {
  const bool is_launchers =
      value.span().source != s.run.root.span().source || s.run.giver == Giver::launcher_keys;
  if (is_launchers) {
    finding.with_help("leave it out of the launcher's settings, or make the two agree");
  } else {
    finding.with_help("write \"auto\" in the DeepSpeed config, or make the two agree")
        .with_fix(replace_value(value, "auto"), false);
  }
}

void check_deepspeed_matches(const DeepSpeedSubject& subject) {
  for (const auto rule : {plain_values, precisions, other_precision_in_evaluation, step_counts})
    rule(subject);
}

}  // namespace trainargs
