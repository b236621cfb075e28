// The range and choices of single arguments.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
#include "rules/arguments/type_rules.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

bool in_range(const Argument& a, Findings& findings) {
  const FieldInfo& known = info(a.field);
  const std::optional<double> number = a.subject[a.field].number();
  if (!number) return true;
  std::string wanted;
  if (known.minimum && !(number >= known.minimum)) {
    wanted = concat("at least ", json_line(static_cast<std::int64_t>(*known.minimum)));
  } else if (known.maximum && number > known.maximum) {
    wanted = concat("at most ", json_line(static_cast<std::int64_t>(*known.maximum)));
  } else if (a.field == Field::warmup_steps && number == 1 &&
             a.subject.behaves(Behaviour::rejects_one_warmup_step)) {
    wanted = concat("0 or above 1 in Transformers ", a.subject.release_name());
  } else {
    return true;
  }
  findings.add(kCrash.doubted_if(may_go_unread(a), kMayGoUnread), Rule::out_of_range, a.entry.key,
               a.value.span(),
               concat("`", a.entry.key, "` must be ", wanted, ", not ", brief(a.value)));
  return false;
}

void report_choice(const Argument& a, std::string_view word, Findings& findings) {
  const std::vector<std::string_view> choices = choices_of(a.field, a.subject.release());
  const ReleaseSet elsewhere = releases_with_choice(a.field, word);
  const Versions judged(Library::transformers, ReleaseSet::of(a.subject.release()), true);
  Prediction what = info(a.field).choices_unenforced ? kAdvice : kCrash;
  // "all" is a choice, and yet is refused beside other words.
  if (!elsewhere.contains(a.subject.release())) what = judged.unless(elsewhere, what);
  Finding& finding = findings.add(
      what.of_value().resting_on(RunLink::library), Rule::invalid_choice, a.entry.key,
      a.value.span(),
      concat(brief(word), " is not a choice for `", a.entry.key, "`",
             elsewhere.empty() ? "" : concat(" in Transformers ", a.subject.release_name())));
  const std::string_view meant = elsewhere.empty() ? nearest(word, choices) : "";
  if (!meant.empty()) {
    finding.with_help(concat("did you mean \"", meant, "\"?"));
    if (a.value.text() == word)
      finding.with_fix(replace_value(a.value, meant), lower(word) == meant);
    return;
  }
  finding.with_help(elsewhere.empty() ? concat("the choices are ", join(choices, ", "))
                                      : concat("it is one in ", describe(elsewhere)));
  for (const Substitute& substitute : kSubstitutes) {
    if (substitute.field != a.field || substitute.value != word ||
        !among(choices, substitute.becomes))
      continue;
    finding.with_help(concat(finding.help, "; the nearest here is \"", substitute.becomes, "\""));
    const bool is_too_new = !elsewhere.empty() && a.subject.release() < elsewhere.first();
    if (!is_too_new || a.subject.may_fix_backwards())
      finding.with_fix(replace_value(a.value, substitute.becomes), substitute.caveat.empty());
  }
}

bool is_a_choice(const Argument& a, Findings& findings) {
  const FieldInfo& known = info(a.field);
  const Value& value = a.subject[a.field];
  if (known.choices.empty() || (!value.string() && !value.list())) return true;
  const bool several = known.takes_words || value.list();
  const std::vector<std::string_view> words = several ? words_of(value) : std::vector{value.text()};
  bool valid = true;
  for (const std::string_view word : words) {
    const bool only_alone = among({"all", "none"}, word) && words.size() > 1;
    if (releases_with_choice(a.field, word).contains(a.subject.release()) && !only_alone) continue;
    if (is_unknown(word) || choices_of(a.field, a.subject.release()).empty()) continue;
    report_choice(a, word, findings);
    valid = false;
  }
  return valid;
}

bool inline_json_is_read(const Argument& a, Findings& findings) {
  if ((a.types & kObjectType) == 0 || !a.value.text().starts_with('{')) return true;
  if (a.subject[a.field].string()) {
    findings.add(kCrash, Rule::syntax_error, a.entry.key, a.value.span(),
                 concat("the text of `", a.entry.key, "` is not valid JSON"));
  } else if (!a.subject.behaves(Behaviour::reads_inline_json)) {
    findings.add(
        kCrash.of_type(), Rule::wrong_type, a.entry.key, a.value.span(),
        concat("Transformers ", a.subject.release_name(), " does not read JSON in a string"));
  }
  return !a.subject[a.field].string();
}

bool accelerator_options_exist(const Argument& a, Findings& findings) {
  const Value& options = a.value.mapping() ? a.value : a.subject[a.field];
  if (a.field != Field::accelerator_config || !options.mapping()) return true;
  for (const Entry& entry : *options.mapping()) {
    const FieldInfo* option = find_accelerator_option(entry.key);
    const std::string key = dotted(a.entry.key, entry.key);
    if (!option || !option->releases.contains(a.subject.release())) {
      findings.add(kCrash.resting_on(RunLink::library),
                   option ? Rule::too_new_key : Rule::unknown_key, key, entry.key_span,
                   concat("`accelerator_config` has no `", entry.key, "` in Transformers ",
                          a.subject.release_name()));
    } else if (word_as_boolean(entry.value.text()) == false) {
      findings
          .add(kLostSetting, Rule::string_read_as_true, key, entry.value.span(),
               concat("the string ", brief(entry.value), " turns `", entry.key, "` on"))
          .with_fix(replace_value(entry.value, false), false);
    }
  }
  return true;
}

/// Each rule returns whether the value can still be used.
bool passes_value_rules(const Argument& a, Findings& findings) {
  const std::string_view doubt = a.subject.is_assigned(a.entry.key) ? kAssignedLater : "";
  bool passes = true;
  findings.doubting(doubt,
                    [&] { passes = passes_type_rules(a, findings) && in_range(a, findings); });
  // A word that is no choice does nothing, even where no check sees it.
  if (!passes || !is_a_choice(a, findings)) return false;
  findings.doubting(doubt, [&] {
    passes = inline_json_is_read(a, findings) && accelerator_options_exist(a, findings);
  });
  return passes;
}

}  // namespace

void check_values(Subject& subject, Findings& findings) {
  for (const Entry& entry : subject.config().entries()) {
    const std::optional<Field> field = entry.key.field();
    if (!field || !subject.written(*field) || !subject.knows(*field)) continue;
    const Argument argument{subject, *field, entry, entry.value,
                            era_of(*field, subject.release()).types};
    // An old name keeps its value when it is renamed, so that is judged too.
    const bool is_judged =
        has(subject.release(), *field) ||
        (entry.value.boolean() && subject[*field].string() && !info(*field).takes_words);
    if (is_judged && !passes_value_rules(argument, findings)) subject.forget(*field);
  }
}

}  // namespace trainargs
