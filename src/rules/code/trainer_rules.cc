// A trainer's call in Python: its keywords, and the class of its arguments.
#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/trainers.h"
#include "rules/code/trainer_keywords.h"
#include "rules/missing_names.h"
#include "rules/rules.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

struct Call {
  const Subject& subject;
  const Config& config;
  const Code& code;
  const TrainerInfo& trainer;
  ReleaseSet versions;  // that the run may meet, and that have the trainer
  bool is_stated;       // a pin or the target names them

  [[nodiscard]] Prediction crash_unless(ReleaseSet taking) const {
    return Versions(trainer.library, versions, is_stated).unless(taking);
  }
  [[nodiscard]] const TrainerEra& newest_era() const {
    return *std::ranges::find_if(trainer.eras, [&](const TrainerEra& era) {
      return era.versions.contains(versions.last());
    });
  }
};

ReleaseSet versions_taking_its_args(const Call& call) {
  const Code& code = call.code;
  ReleaseSet taking;
  for (const TrainerEra& era : call.trainer.eras) {
    if (code.given_class.empty() || era.needs.empty() || is_field_of(code.given_class, era.needs) ||
        code.given_own_fields.contains(era.needs))
      taking = taking | era.versions;
  }
  return taking;
}

void offer_rename(const Call& call, const Entry& entry, std::string_view name, Finding& finding) {
  const TrainerKeyword* other = find_keyword(call.trainer, name);
  if (!other || !other->versions.contains(call.versions.last()) || call.config.root.find(name))
    return;
  offer_rename(call.subject, entry, name, finding);
}

/// The field of the trainer's config that stands for the keyword in the newest version.
std::string_view field_for(const Call& call, std::string_view keyword) {
  const ClassInfo* config = find_class(call.trainer.library, call.newest_era().config);
  if (!config) return {};
  const ClassDeprecation* deprecation = deprecation_of(*config, keyword);
  for (const std::string_view name : {keyword, deprecation ? deprecation->successor : ""}) {
    if (versions_declaring(*config, name).contains(call.versions.last())) return name;
  }
  return {};
}

/// One fix moves them all, so that the class of the arguments changes once.
void offer_move(const Call& call, Finding& finding) {
  std::vector<MovedKeyword> moved;
  for (const Entry& entry : call.config.entries()) {
    const TrainerKeyword* known = find_keyword(call.trainer, entry.key);
    const std::string_view field = field_for(call, entry.key);
    if (!field.empty() && (!known || !known->versions.contains(call.versions.last())))
      moved.push_back({entry.key, field});
  }
  offer_move_to_config(call.subject, *find_class(call.trainer.library, call.newest_era().config),
                       moved, finding);
}

/// For a keyword that the trainer's config has lost too.
void offer_removal(const Call& call, const Entry& entry, Finding& finding) {
  const ClassInfo* config = find_class(call.trainer.library, call.newest_era().config);
  const ClassDeprecation* gone = config ? deprecation_of(*config, entry.key) : nullptr;
  if (!gone) return;
  finding.with_help(std::string(gone->help));
  ModuleSubject code(call.subject);
  const python::NodeId value = keyword_value(code.tree, call.code.call, entry.key);
  if (value == 0) return;
  Rewriting fix(code.module);
  fix.add(python::remove_element(code.tree, code.tree.parent(value)));
  const bool is_needless =
      gone->kind == DeprecationKind::no_effect || code.tree.text_of(value) == "None";
  code.offer(finding, fix,
             {call.trainer.library,
              all_versions(call.trainer.library) - versions_taking(call.trainer, entry.key)},
             is_needless ? "" : kChangesTraining);
}

void advise(const Call& call, const Entry& entry, const TrainerKeyword* known, Finding& finding) {
  if (known && !known->successor.empty()) {
    offer_rename(call, entry, known->successor,
                 finding.with_help(concat("it is now called `", known->successor, "`")));
  } else if (const std::string_view field = field_for(call, entry.key); !field.empty()) {
    finding.with_help(concat("pass it as `args=", call.newest_era().config, "(", field, "=...)`"));
    offer_move(call, finding);
  } else if (entry.key.field()) {
    finding.with_help("it is a field of the training arguments");
  } else {
    offer_removal(call, entry, finding);
  }
}

void unknown_keyword(const Call& call, const Entry& entry, Findings& findings) {
  const ReleaseSet taking = call.trainer.takes_any;
  if (taking.contains(call.versions.last()) || call.code.may_take_more) return;
  // The `**kwargs` of a few old versions are no reason to think that a slip is meant.
  const Prediction crash = call.crash_unless(call.is_stated ? taking : ReleaseSet());
  Finding& finding =
      findings.add(crash.of_name().resting_on(RunLink::library), Rule::unknown_key, entry.key,
                   entry.key_span, concat("`", call.trainer.name, "` takes no `", entry.key, "`"));
  std::vector<std::string_view> names;
  for (const TrainerKeyword& keyword : call.trainer.keywords) names.push_back(keyword.name);
  if (const std::string_view meant = nearest(entry.key, names); !meant.empty())
    finding.with_help(concat("did you mean `", meant, "`?"));
  advise(call, entry, nullptr, finding);
}

void check_keyword(const Call& call, const Entry& entry, Findings& findings) {
  const TrainerKeyword* known = find_keyword(call.trainer, entry.key);
  if (!known) return unknown_keyword(call, entry, findings);
  const VersionedKey key{call.subject,          entry,         call.trainer.library,
                         call.trainer.name,     call.versions, known->versions | known->deprecated,
                         call.trainer.takes_any};
  if (key.having.empty()) return;
  const Release oldest = call.versions.first();
  const bool reaches_below =
      call.is_stated && oldest < key.having.first() && !key.is_taken_by(oldest);
  if (key.is_removed()) {
    advise(call, entry, known, report_removed(key, findings));
  } else if (reaches_below || !key.is_taken_by(call.versions.last())) {
    Finding& finding = report_too_new(key, "", findings);
    const auto old =
        std::ranges::find(call.trainer.keywords, entry.key, &TrainerKeyword::successor);
    if (old == call.trainer.keywords.end()) return;
    finding.with_help(concat("it was called `", old->name, "` before"));
    if (call.subject.may_fix_backwards()) offer_rename(call, entry, old->name, finding);
  } else if (known->deprecated.contains(call.versions.last())) {
    advise(call, entry, known,
           findings.add(kAdvice.of_name().on(key.library, known->deprecated, call.versions),
                        Rule::deprecated_key, entry.key, entry.key_span,
                        concat("`", entry.key, "` is deprecated in ", call.trainer.name)));
  }
}

void check_class_of_args(const Call& call, Findings& findings) {
  const Code& code = call.code;
  const ReleaseSet taking = versions_taking_its_args(call);
  if (code.given_class.empty() || taking.contains(call.versions.last())) return;
  const TrainerEra& era = call.newest_era();
  Finding& finding = findings
                         .add(call.crash_unless(taking).resting_on(RunLink::arguments_class),
                              Rule::wrong_class, "args", code.given_span,
                              concat("in ", title_of(call.trainer.library, call.versions.last()),
                                     ", `", call.trainer.name, "` needs a `", era.config,
                                     "`, not a `", last_part(code.given_class, '.'), "`"))
                         .with_help(concat("it reads `args.", era.needs, "`; `", era.config,
                                           "` takes the same arguments, with some other defaults"));
  offer_move(call, finding);
}

}  // namespace

void check_trainer(const Subject& subject, Findings& findings) {
  const Config& config = subject.config();
  const TrainerInfo& trainer = *find_trainer(config.class_name);
  // Unsloth rewrites TRL's trainers to take their old keywords and any class of arguments.
  // They are worth a warning only to someone who moves to the newest TRL.
  const bool is_upgrade = subject.stack()[Library::trl] == ReleaseSet::of(newest(Library::trl));
  if (config.code->is_patched && !is_upgrade) return;
  const Versions versions(trainer.library, subject.stack());
  const ReleaseSet possible = versions.possible;
  const Call call{
      subject, config, *config.code, trainer, possible & trainer.versions, versions.are_stated};
  if (call.versions.empty()) return;
  for (const Entry& entry : config.entries()) {
    if (!subject.is_own_key(entry.key)) check_keyword(call, entry, findings);
  }
  check_class_of_args(call, findings);
}

}  // namespace trainargs
