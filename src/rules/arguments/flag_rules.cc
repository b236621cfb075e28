// What argparse itself refuses, before the constructor sees anything.
#include <algorithm>

#include "base/json_text.h"
#include "base/not_found.h"
#include "base/text.h"
#include "project/configs/command_line.h"
#include "rules/missing_names.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

std::string_view wanted_by(FlagKind kind) {
  if (kind == FlagKind::integer) return "an integer";
  return kind == FlagKind::number ? "a number" : "True or False";
}

/// The word that argparse refuses as no choice, where the rules for values would let it pass.
const Word* refused_choice(const Subject& subject, const Flag& flag, Field field) {
  const FieldInfo& known = info(field);
  const FlagKind kind = era_of(field, subject.release()).flag;
  const std::vector<std::string_view> choices = choices_of(field, subject.release());
  const bool overridden = subject.written(field)->value.span().begin > flag.name_span.begin &&
                          subject.written(field)->value.text() != flag.words[0].text;
  const bool each_is_tested =
      known.takes_words ? kind == FlagKind::list
                        : known.choices_unenforced || (overridden && kind == FlagKind::text);
  if (choices.empty() || field == Field::report_to) return nullptr;
  for (const Word& word : flag.words) {
    const bool is_switch = known.takes_words && among({"true", "false"}, lower(word.text));
    if (word.is_known() && (is_switch || each_is_tested) && !among(choices, word.text))
      return &word;
  }
  return nullptr;
}

/// argparse goes by a field's annotation, and a subclass may have given it another.
bool is_retyped(const Subject& subject, Field field) {
  const OwnClass* own = subject.config().own_class.get();
  if (own && own->declared.contains(name_of(field))) return true;
  const Recognized* found = subject.recognized();
  if (!found || !found->is_certain) return false;
  const Types stock = era_of(field, subject.release()).types | kNullType;
  return std::ranges::any_of(found->subclass.rows(name_of(field)), [&](const ClassField* row) {
    return row->declared && (row->types | kNullType) != stock;
  });
}

/// A script that is a template has `OUTPUT_DIR=""` for its user to fill in.
bool is_left_blank(const Subject& subject, const Flag& flag) {
  const std::string_view after =
      std::string_view(subject.sources()[0].text).substr(flag.name_span.end);
  const std::size_t value = after.find_first_not_of(" \t=\"");
  return (flag.words.empty() || flag.words[0].text.empty()) && value != kNone &&
         after[value] == '$';
}

/// The finding for a flag that this release's parser would stop at, if it would.
Finding* refusal(const Subject& subject, const Flag& flag, const FlagMeaning& meaning,
                 Findings& findings) {
  const Field field = *meaning.field;
  const FieldEra& era = era_of(field, subject.release());
  const Prediction crash = kCrash.of_value().doubted_if(is_left_blank(subject, flag),
                                                        "its variable is empty: fill it in");
  const auto refuse = [&](const Span& span, std::string_view what) {
    return &findings.add(crash, Rule::invalid_flag, name_of(field), span,
                         concat("`--", flag.name, "` ", what));
  };
  // With such a name the parser takes it for no flag of the class.
  const auto misnamed = [&](std::string_view what) -> Finding& {
    const auto [prediction, words] = consequence_of(subject, name_of(field));
    return findings.add(prediction, Rule::invalid_flag, name_of(field), flag.name_span,
                        concat("`--", flag.name, "` ", what, words));
  };
  if (contains(flag.name, "-") && !subject.behaves(Behaviour::dashed_flags)) {
    return &misnamed(concat("needs underscores in Transformers ", subject.release_name()))
                .with_fix(respell_key(flag.name_span, with_underscores(flag.name)));
  }
  if (meaning.negated && era.default_json != "true") {
    return &misnamed("does not exist: only switches that are on by default have a `no_` form")
                .with_help(concat("write `--", name_of(field), " False`"));
  }
  const auto known = static_cast<std::size_t>(std::ranges::count_if(flag.words, &Word::is_known));
  const bool may_stand_bare = era.flag == FlagKind::on_off || era.flag == FlagKind::optional_text;
  if (flag.words.empty()) return may_stand_bare ? nullptr : refuse(flag.name_span, "needs a value");
  if (meaning.negated) return known > 0 ? refuse(flag.words[0].span, "takes no value") : nullptr;
  if (known == flag.words.size() && known > 1 && (era.flag != FlagKind::list || flag.attached)) {
    return &refuse(flag.words[1].span, concat("takes one value in Transformers ",
                                              subject.release_name(), ", and this is a second"))
                ->with_help(
                    "quote the words together, or look for a missing `--` or a space after `\\`");
  }
  if (const Word* word = refused_choice(subject, flag, field)) {
    return &refuse(word->span, concat("does not take ", brief(word->text)))
                ->with_help(concat("the choices are ",
                                   join(choices_of(field, subject.release()), ", "),
                                   may_stand_bare ? "; or give the flag alone" : ""));
  }
  const Word& word = flag.words[0];
  if (!word.is_known() || parse_flag_word(word.text, era.flag)) return nullptr;
  return refuse(word.span, concat("takes ", wanted_by(era.flag), " in Transformers ",
                                  subject.release_name(), ", not ", brief(word.text)));
}

}  // namespace

void check_flags(Subject& subject, Findings& findings) {
  if (!subject.config().command) return;

  for (const Flag& flag : subject.config().command->flags) {
    const FlagMeaning meaning = meaning_of(flag);
    if (!meaning.field || !has(subject.release(), *meaning.field) ||
        !subject.written(*meaning.field))
      continue;
    const std::string_view name = name_of(*meaning.field);
    if (meaning.abbreviated) {
      findings
          .add(kAdvice, Rule::abbreviated_flag, name, flag.name_span,
               concat("`--", flag.name, "` is read as short for `--", name, "`"))
          .with_fix(respell_key(flag.name_span, name), false);
      subject.forget(*meaning.field);  // it may as well be a flag of the script's own
      continue;
    }
    if (!is_retyped(subject, *meaning.field) && refusal(subject, flag, meaning, findings))
      subject.forget(*meaning.field);
  }
}

}  // namespace trainargs
