#include "rules/arguments/type_rules.h"

#include <algorithm>
#include <cmath>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
#include "rules/rules.h"
#include "syntax/numbers.h"
#include "syntax/yaml/yaml_scalar.h"

namespace trainargs {
namespace {

Finding& wrong_type(const Argument& a, const Prediction& what, Findings& findings) {
  // A parser would refuse the type, but the library only compares such a field with its words.
  const bool is_only_compared = a.subject.config().code && info(a.field).choices_unenforced;
  return findings.add(
      (is_only_compared ? kAdvice : what).of_type(), Rule::wrong_type, a.entry.key, a.value.span(),
      concat("`", a.entry.key, "` takes ", describe(a.types), " in Transformers ",
             a.subject.release_name(), ", not ",
             a.value.is_null() ? "null" : concat(kind_name(a.value), " (", brief(a.value), ")")));
}

/// A config file is held to the schema. Code need only run, and Python takes the truth of anything,
/// and a boolean for a number.
Prediction effect_of_wrong_type(const Argument& a) {
  // A search space or a switch stands there, until code puts the value in its place.
  if (a.subject.config().is_picked_out && !a.value.string())
    return kCrash.doubted("code may put another value in its place");
  if (!a.subject.config().code) return kCrash;
  const Types types = a.types & ~kNullType;
  bool may_run = false;
  if (types == kBooleanType) {
    may_run = !info(a.field).takes_words && a.field != Field::dataloader_drop_last;
  } else if ((types & ~(kIntegerType | kNumberType)) == 0) {
    may_run = a.value.boolean() != nullptr;
  } else if (a.value.string()) {
    // The list is searched for a word, or is joined to another only to drop columns.
    may_run = a.field == Field::include_for_metrics ||
              (a.field == Field::label_names && !a.subject.is_on(Field::remove_unused_columns));
  }
  return may_run ? kAdvice : kCrash.doubted_if(may_go_unread(a), kMayGoUnread);
}

bool text_for_a_switch(const Argument& a, Findings& findings) {
  const std::optional<bool> meant = word_as_boolean(a.value.text());
  if (meant == false) {
    findings
        .add(kLostSetting, Rule::string_read_as_true, a.entry.key, a.value.span(),
             concat("the string ", brief(a.value), " turns `", a.entry.key, "` on"))
        .with_help("write false, without quotes")
        .with_fix(replace_value(a.value, false), false);
  } else if (meant == true) {
    wrong_type(a, kAdvice, findings).with_fix(replace_value(a.value, true));
  } else if (a.value.text() == "None" && (a.types & kNullType) != 0) {
    // The run starts, though hardly as it was meant to.
    wrong_type(a, kAdvice, findings)
        .with_help("Python's None is written null; this string counts as true")
        .with_fix(replace_value(a.value, {}), false);
  } else if ((era_of(a.field, kLatest).types & kStringType) != 0 && !info(a.field).takes_words) {
    wrong_type(a, kAdvice, findings)
        .with_help("later releases take a word; here any word counts as true");
  } else {
    wrong_type(a, effect_of_wrong_type(a), findings);
  }
  return meant == true;
}

bool text_for_a_number(const Argument& a, const Value& number, Findings& findings) {
  if (a.subject.parser().converts_text) return true;
  if (a.subject.config().syntax != Syntax::yaml || a.value.span().form != Form::plain) {
    wrong_type(a, kCrash, findings)
        .with_help("remove the quotes")
        .with_fix(replace_value(a.value, number));
    return false;
  }
  if (a.subject.config().is_composed) return true;  // Hydra takes 1e-5 for a float
  const Value& meant = a.subject[a.field];
  const std::string fixed = meant.integer() ? json_line(meant) : yaml_float_text(a.value.text());
  findings
      .add(kAdvice, Rule::yaml_exponent, a.entry.key, a.value.span(),
           concat("PyYAML reads ", a.value.text(), " as a string"))
      .with_help(concat("write ", fixed))
      .with_fix(replace_value(a.value, meant));
  return true;
}

/// An interval counts only while its strategy is "steps".
bool is_idle_interval(const Argument& a) {
  const Subject& s = a.subject;
  const auto idle = [&](Field strategy) {
    return s.knows(strategy) && s[strategy].text() != "steps";
  };
  const bool evaluation_idle = idle(Field::eval_strategy) && idle(Field::evaluation_strategy);
  if (a.field == Field::eval_steps) return evaluation_idle;
  if (a.field == Field::save_steps) return idle(Field::save_strategy);
  return a.field == Field::logging_steps && idle(Field::logging_strategy) && evaluation_idle;
}

bool float_for_an_integer(const Argument& a, Findings& findings) {
  const Value& whole = a.subject[a.field];
  const bool refused = (a.field == Field::warmup_steps &&
                        a.subject.behaves(Behaviour::rejects_float_warmup_steps)) ||
                       (a.field == Field::torch_empty_cache_steps &&
                        a.subject.behaves(Behaviour::rejects_float_cache_steps));
  // torch refuses a float for a size or a seed. Counts of steps are only compared.
  const bool is_size = (info(a.field).minimum && !a.entry.key.ends_with("_steps")) ||
                       among({"max_steps", "save_total_limit", "data_seed"}, a.entry.key);
  const bool meant_as_ratio = !whole.integer() && std::abs(*a.value.real()) < 1;
  // Such a run starts, though not as it was meant to, and that is enough for code.
  const bool is_misread = meant_as_ratio && !is_idle_interval(a) && !a.subject.config().code;
  const Prediction what = refused || is_size ? kCrash : is_misread ? kLostSetting : kAdvice;
  Finding& finding = wrong_type(a, what, findings);
  if (whole.integer()) finding.with_fix(replace_value(a.value, whole));
  if (meant_as_ratio && a.field == Field::warmup_steps) finding.with_help("use `warmup_ratio`");
  return what.effect == Effect::advice;
}

/// The constructor searches these for words, which fails on an "off" that it has not made a list.
bool off_is_read(const Argument& a, Findings& findings) {
  const Value& value = a.value;
  if (a.field != Field::fsdp && a.field != Field::sharded_ddp) return true;
  if (value.truthy() || value.string() || value.list()) return true;
  const std::string_view fallback = era_of(a.field, a.subject.release()).default_json;
  const bool read = fallback == "null"
                        ? value.is_null() || !a.subject.behaves(Behaviour::fsdp_false_crashes)
                        : value.boolean() != nullptr;
  if (read || fallback == "false") return true;
  findings
      .add(kCrash.of_type(), Rule::wrong_type, a.entry.key, value.span(),
           concat("Transformers ", a.subject.release_name(), " crashes if `", a.entry.key, "` is ",
                  brief(value)))
      .with_help("write \"\", or leave it out")
      .with_fix(replace_value(value, ""));
  return false;
}

/// Declared optional, yet the constructor or the Trainer's start-up fails on null.
bool null_is_read(const Argument& a, Findings& findings) {
  constexpr std::array kFailOnNull{Field::tp_size, Field::ddp_timeout, Field::log_level,
                                   Field::log_level_replica, Field::dataloader_drop_last};
  if (!a.value.is_null() || std::ranges::find(kFailOnNull, a.field) == kFailOnNull.end()) {
    return true;
  }
  findings
      .add(kCrash.of_type(), Rule::wrong_type, a.entry.key, a.value.span(),
           concat("the Trainer crashes if `", a.entry.key, "` is null"))
      .with_help("leave it out to get the default")
      .with_fix(remove_entry(a.entry));
  return false;
}

/// Older Trainers took null for "no clipping", and newer ones compare it with 0.
bool clipping_is_a_number(const Argument& a, Findings& findings) {
  if (a.field != Field::max_grad_norm || !a.value.is_null() || (a.types & kNullType) != 0)
    return true;
  wrong_type(a, kCrash, findings)
      .with_help("write 0, which turns clipping off")
      .with_fix(replace_value(a.value, 0), false);
  return false;
}

bool path_is_no_switch(const Argument& a, Findings& findings) {
  if (a.field != Field::deepspeed) return true;
  if (!among({"true", "false"}, lower(a.value.text())) && !parse_number(a.value.text()))
    return true;
  findings
      .add(kCrash.of_type(), Rule::wrong_type, a.entry.key, a.value.span(),
           concat("`deepspeed` takes a config, and would open ", brief(a.value), " as a file"))
      .with_help("name a JSON file, or leave it out to train without DeepSpeed");
  return false;
}

bool type_fits(const Argument& a, Findings& findings) {
  const Value& value = a.value;
  const bool is_switch = (a.types & kBooleanType) != 0;
  if ((a.types & type_of(value)) != 0 ||
      (is_switch && (value.is_null() || value.number() == 0 || value.number() == 1))) {
    return true;
  }
  if (value.boolean() && a.subject[a.field].text() == "no") {
    report_yaml_boolean(a.entry, a.subject.sources(), findings);
    return true;
  }
  // Python takes anything empty for false.
  if (is_switch && !value.truthy() && !info(a.field).takes_words) {
    wrong_type(a, kAdvice, findings).with_fix(replace_value(value, false));
    return true;
  }
  if (is_switch && value.string()) return text_for_a_switch(a, findings);
  if ((a.types & (kIntegerType | kNumberType)) != 0) {
    if (value.real()) return float_for_an_integer(a, findings);
    if (const std::optional<Value> number = parse_number(value.text())) {
      return text_for_a_number(a, *number, findings);
    }
  }
  if (a.field == Field::deepspeed && !value.truthy()) return true;
  // These are only ever compared with a word.
  const bool harmless =
      value.is_null() && (info(a.field).choices_unenforced || a.field == Field::fp16_opt_level);
  wrong_type(a, harmless ? kAdvice : effect_of_wrong_type(a), findings);
  return false;
}

}  // namespace

bool may_go_unread(const Argument& a) {
  constexpr std::array kOfHubOrLauncher{Field::hub_model_id, Field::hub_token, Field::hub_revision,
                                        Field::local_rank};
  constexpr std::array kOfEvaluation{Field::per_device_eval_batch_size,
                                     Field::eval_accumulation_steps, Field::eval_delay,
                                     Field::include_for_metrics};
  if (!a.subject.config().code) return false;
  const auto asks = [&](Field strategy) {
    return among({"steps", "epoch"}, a.subject[strategy].text());
  };
  if (std::ranges::count(kOfEvaluation, a.field) > 0)
    return !asks(Field::eval_strategy) && !asks(Field::evaluation_strategy);
  const bool is_optional_text =
      (a.types & kStringType) != 0 && info(a.field).choices.empty() && a.field != Field::output_dir;
  return std::ranges::count(kOfHubOrLauncher, a.field) > 0 ||
         (is_optional_text && !a.value.truthy());
}

bool passes_type_rules(const Argument& a, Findings& findings) {
  return off_is_read(a, findings) && null_is_read(a, findings) &&
         clipping_is_a_number(a, findings) && path_is_no_switch(a, findings) &&
         type_fits(a, findings);
}

Finding& report_yaml_boolean(const Entry& entry, const Sources& sources, Findings& findings,
                             const Prediction& what) {
  const Span& span = entry.value.span();
  const std::string_view written = text_at(sources, span);
  const std::string_view word = entry.key == "distributed_type" ? "NO" : "no";
  const bool is_trap = among({"no", "off"}, lower(written));
  return findings
      .add(what, is_trap ? Rule::yaml_boolean : Rule::wrong_type, entry.key, span,
           is_trap ? concat("PyYAML reads a bare ", written, " as false, which `", entry.key,
                            "` does not take")
                   : concat("`", entry.key, "` takes a word, not a boolean"))
      .with_help(concat("write \"", word, "\""))
      .with_fix(replace_value(entry.value, word));
}

}  // namespace trainargs
