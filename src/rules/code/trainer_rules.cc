// A trainer's call in Python: its keywords, and the class of its arguments.
#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/trainers.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

struct Call {
  const Config& config;
  const Code& code;
  const TrainerInfo& trainer;
  ReleaseSet versions;  // that the run may meet, and that have the trainer
  bool is_stated;       // a pin or the target names them
  Release latest;       // that the run may meet, with or without the trainer

  [[nodiscard]] std::string title(Release version) const {
    return concat(info(trainer.library).title, " ", info(trainer.library, version).first);
  }
  [[nodiscard]] Severity severity(ReleaseSet taking) const {
    const bool is_sure = !code.may_take_more && code.guard == python::Guard::none;
    return is_sure && (taking & versions).empty() ? Severity::error : Severity::warning;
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

/// If not, and nothing names the version, the call is in use on an older one.
bool needs_only_renames(const Call& call) {
  return versions_taking_its_args(call).contains(call.latest) &&
         std::ranges::all_of(call.config.entries(), [&](const Entry& entry) {
           const TrainerKeyword* known = find_keyword(call.trainer, entry.key);
           return !known || !known->successor.empty() ||
                  versions_taking(call.trainer, entry.key).contains(call.latest);
         });
}

void offer_rename(const Call& call, const Entry& entry, std::string_view name,
                  Diagnostic& finding) {
  const TrainerKeyword* other = find_keyword(call.trainer, name);
  if (!other || !other->versions.contains(call.versions.last()) || call.config.root.find(name))
    return;
  const ReleaseSet ran = call.is_stated || !needs_only_renames(call)
                             ? call.versions & versions_taking(call.trainer, entry.key)
                             : ReleaseSet();
  finding.with_fix(rename_key(entry, name),
                   (ran - other->versions).empty() && !call.code.may_take_more);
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

void advise(const Call& call, const Entry& entry, const TrainerKeyword* known,
            Diagnostic& finding) {
  if (known && !known->successor.empty()) {
    offer_rename(call, entry, known->successor,
                 finding.with_help(concat("it is now called `", known->successor, "`")));
  } else if (const std::string_view field = field_for(call, entry.key); !field.empty()) {
    finding.with_help(concat("pass it as `args=", call.newest_era().config, "(", field, "=...)`"));
  } else if (entry.key.field()) {
    finding.with_help("it is a field of the training arguments");
  }
}

void check_keyword(const Call& call, const Entry& entry, Diagnostics& findings) {
  const TrainerKeyword* known = find_keyword(call.trainer, entry.key);
  const ReleaseSet taking = versions_taking(call.trainer, entry.key);
  const std::string subject = concat("`", entry.key, "` ");
  const auto add = [&](Rule rule, const std::string& message) -> Diagnostic& {
    return findings.add(call.severity(taking), rule, entry.key, entry.key_span, message);
  };
  const Release newest = call.versions.last();
  if (!known) {
    if (taking.contains(newest) || call.code.may_take_more) return;
    // The `**kwargs` of a few old versions are no reason to think that a slip is meant.
    Diagnostic& finding =
        add(Rule::unknown_key, concat("`", call.trainer.name, "` takes no `", entry.key, "`"));
    if (!call.is_stated) finding.severity = call.severity({});
    std::vector<std::string_view> names;
    for (const TrainerKeyword& keyword : call.trainer.keywords) names.push_back(keyword.name);
    if (const std::string_view meant = nearest(entry.key, names); !meant.empty())
      finding.with_help(concat("did you mean `", meant, "`?"));
    return advise(call, entry, nullptr, finding);
  }
  const ReleaseSet having = known->versions | known->deprecated;
  if (having.empty()) return;
  if (!taking.contains(newest) && having.first() < newest) {
    Release gone = newest;
    while (!having.contains({static_cast<std::uint8_t>(gone.index - 1)})) --gone.index;
    advise(call, entry, known,
           add(Rule::removed_key,
               concat(subject, "was removed from ", call.trainer.name, " in ", call.title(gone))));
  } else if (!taking.contains(newest) ||
             (call.is_stated && call.versions.first() < having.first() &&
              !taking.contains(call.versions.first()))) {
    Diagnostic& finding = add(Rule::too_new_key, concat(subject, "arrives in ", call.trainer.name,
                                                        " with ", call.title(having.first())));
    const auto old =
        std::ranges::find(call.trainer.keywords, entry.key, &TrainerKeyword::successor);
    if (old != call.trainer.keywords.end())
      offer_rename(call, entry, old->name,
                   finding.with_help(concat("it was called `", old->name, "` before")));
  } else if (known->deprecated.contains(newest)) {
    advise(call, entry, known,
           add(Rule::deprecated_key, concat(subject, "is deprecated in ", call.trainer.name)));
  }
}

void check_class_of_args(const Call& call, Diagnostics& findings) {
  const Code& code = call.code;
  const ReleaseSet taking = versions_taking_its_args(call);
  if (code.given_class.empty() || taking.contains(call.versions.last())) return;
  const TrainerEra& era = call.newest_era();
  findings
      .add(call.severity(taking), Rule::wrong_class, "args", code.given_span,
           concat("in ", call.title(call.versions.last()), ", `", call.trainer.name, "` needs a `",
                  era.config, "`, not a `", last_part(code.given_class, '.'), "`"))
      .with_help(concat("it reads `args.", era.needs, "`; `", era.config,
                        "` takes the same arguments, with some other defaults"));
}

}  // namespace

void check_import(const Code& code, Library library, ReleaseSet versions, ReleaseSet at_top,
                  std::string_view home, Diagnostics& findings) {
  const bool is_from_top = std::ranges::count(code.symbol, '.') == 1;
  if (!is_from_top || at_top.contains(versions.last())) return;
  const std::string_view name = last_part(code.symbol, '.');
  const bool fails =
      (at_top & versions).empty() && code.guard == python::Guard::none && !code.is_patched;
  findings
      .add(fails ? Severity::error : Severity::warning, Rule::subclass_fields, {}, code.span,
           concat(info(library).title, " ", info(library, versions.last()).first, " has no `",
                  code.symbol, "`"))
      .with_help(home.empty() ? concat("it is in ", describe(library, at_top))
                              : concat("write `from ", home, " import ", name, "`"));
}

void check_trainer(const Subject& subject, Diagnostics& findings) {
  const Config& config = subject.config();
  const TrainerInfo& trainer = *find_trainer(config.class_name);
  // Unsloth rewrites TRL's trainers to take their old keywords and any class of arguments.
  // They are worth a warning only to someone who moves to the newest TRL.
  const bool is_upgrade = subject.stack()[Library::trl] == ReleaseSet::of(newest(Library::trl));
  if (config.code->is_patched && !is_upgrade) return;
  const ReleaseSet possible = subject.stack().possible(trainer.library);
  ReleaseSet at_top;
  std::string_view home;
  for (const TrainerEra& era : trainer.eras) {
    if (!contains(era.home, ".")) at_top = at_top | era.versions;
    if (era.versions.contains(possible.last())) home = era.home;
  }
  if (!at_top.empty())
    check_import(*config.code, trainer.library, possible, at_top, home, findings);
  const ReleaseSet stated = subject.stack()[trainer.library];
  const Call call{config,
                  *config.code,
                  trainer,
                  possible & trainer.versions,
                  !stated.empty() && stated != all_versions(trainer.library),
                  possible.last()};
  if (call.versions.empty()) return;
  for (const Entry& entry : config.entries()) {
    if (!subject.is_own_key(entry.key)) check_keyword(call, entry, findings);
  }
  check_class_of_args(call, findings);
}

}  // namespace trainargs
