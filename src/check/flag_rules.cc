// What argparse itself refuses, before the constructor sees anything.
#include <algorithm>

#include "check/rules.h"
#include "run/command_line.h"
#include "value/json_text.h"
#include "value/text.h"

namespace trainargs {
namespace {

std::string_view wanted_by(FlagKind kind) {
  if (kind == FlagKind::integer) return "an integer";
  return kind == FlagKind::number ? "a number" : "True or False";
}

/// The finding for a flag that this release's parser would stop at, if it would.
Diagnostic* refusal(const Subject& subject, const Flag& flag, const FlagMeaning& meaning,
                    Diagnostics& findings) {
  const Field field = *meaning.field;
  const FieldEra& era = era_of(field, subject.release());
  const auto refuse = [&](const Span& span, std::string_view what) {
    return &findings.error(Rule::invalid_flag, name_of(field), span,
                           concat("`--", flag.name, "` ", what));
  };
  if (contains(flag.name, "-") && !subject.behaves(Behaviour::dashed_flags)) {
    std::string name = flag.name;
    std::ranges::replace(name, '-', '_');
    return &refuse(flag.name_span,
                   concat("needs underscores in Transformers ", subject.release_name()))
                ->with_fix({Edit::Kind::text, flag.name_span, name});
  }
  if (meaning.negated && era.default_json != "true") {
    return &refuse(flag.name_span,
                   "does not exist: only switches that are on by default have a `no_` form")
                ->with_help(concat("write `--", name_of(field), " False`"));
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
  const Word& word = flag.words[0];
  if (!word.is_known() || parse_flag_word(word.text, era.flag)) return nullptr;
  return refuse(word.span, concat("takes ", wanted_by(era.flag), " in Transformers ",
                                  subject.release_name(), ", not ", brief(word.text)));
}

}  // namespace

void check_flags(Subject& subject, Diagnostics& findings) {
  if (!subject.config().command) return;
  for (const Flag& flag : subject.config().command->flags) {
    const FlagMeaning meaning = meaning_of(flag);
    if (!meaning.field || !has(subject.release(), *meaning.field) ||
        !subject.written(*meaning.field))
      continue;
    const std::string_view name = name_of(*meaning.field);
    if (meaning.abbreviated) {
      findings
          .warning(Rule::abbreviated_flag, name, flag.name_span,
                   concat("`--", flag.name, "` is read as short for `--", name, "`"))
          .with_fix({Edit::Kind::text, flag.name_span, name}, false);
      subject.forget(*meaning.field);  // it may as well be a flag of the script's own
    } else if (refusal(subject, flag, meaning, findings)) {
      subject.forget(*meaning.field);
    }
  }
}

}  // namespace trainargs
