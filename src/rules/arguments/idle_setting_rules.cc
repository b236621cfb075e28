// Legal settings that defeat their purpose.
#include "base/text.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

/// Whether the field was written to have an effect, and only the Trainer could give it one.
bool is_meant(const Subject& s, Field field) {
  return s.written(field) && has(s.release(), field) && s.is_on(field) &&
         !is_read_by_project(s.config(), s.key(field));
}

Finding& report_idle(const Subject& s, Field field, std::string_view why, Findings& findings) {
  return findings.add(kAdvice, Rule::ignored_key, s.key(field), s.span(field),
                      concat("`", s.key(field), "` does nothing, since ", why));
}

void interval_without_strategy(const Subject& s, Findings& findings) {
  const std::string_view strategy = name_of(evaluation_field(s.release()));
  if (!is_meant(s, Field::eval_steps) || s[Field::eval_strategy].text() != "no" ||
      s.config().root.find("eval_strategy") || s.config().root.find("evaluation_strategy") ||
      s.may_be_set_elsewhere(strategy)) {
    return;
  }
  report_idle(s, Field::eval_steps, concat("`", strategy, "` is \"no\" by default"), findings)
      .with_help(concat("set `", strategy, "` to \"steps\""));
}

void warmup_without_schedule(const Subject& s, Findings& findings) {
  if (s[Field::lr_scheduler_type].text() != "constant" || s.is_on(Field::deepspeed)) return;
  for (const Field field : {Field::warmup_steps, Field::warmup_ratio}) {
    if (!is_meant(s, field)) continue;
    report_idle(s, field, "the schedule \"constant\" does not warm up", findings)
        .with_help("\"constant_with_warmup\" does");
    return;
  }
}

}  // namespace

void check_idle_settings(const Subject& subject, Findings& findings) {
  if (subject.config().is_snapshot || subject.config().origin) return;
  interval_without_strategy(subject, findings);
  warmup_without_schedule(subject, findings);
}

}  // namespace trainargs
