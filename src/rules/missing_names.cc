#include "rules/missing_names.h"

#include <algorithm>

#include "base/text.h"
#include "project/index/index.h"

namespace trainargs {
namespace {

bool is_only_assigned(const Subject& subject, std::string_view key) {
  const Code* code = subject.config().code.get();
  return code && code->constructed && subject.is_assigned(key) &&
         !code->constructed->root.find(key);
}

Consequence consequence_in_code(const Subject& subject, std::string_view key, bool matters) {
  if (!is_only_assigned(subject, key)) return {kCrash};
  const bool is_lost = matters && !is_read_in_project(*subject.config().code, key);
  return {is_lost ? kLostSetting : kAdvice, ", so the Trainer ignores this assignment"};
}

Consequence consequence_in_parser(const Parser& parser, bool matters) {
  if (parser.extra_names == Parser::ExtraNames::refused) return {kCrash};
  if (matters) return {kLostSetting, ", so the script drops it and the setting is lost"};
  return {kAdvice, ", so the script drops it"};
}

Finding& report_missing(const VersionedKey& key, Rule rule, bool matters, std::string_view message,
                        Findings& findings) {
  const auto [what, words] = consequence_of(key.subject, key.entry.key, matters);
  // `**kwargs` spares a version, but does not make it one that has the key.
  const ReleaseSet lacking =
      all_versions(key.library) - key.having - (key.taking_any & key.possible);
  return findings.add(what.on(key.library, lacking, key.possible).doubted(key.doubt), rule,
                      key.entry.key, key.entry.key_span, concat(message, words));
}

std::string version_title(const VersionedKey& key, Release version) {
  return key.owner.empty() ? concat("Transformers ", name_of(version))
                           : title_of(key.library, version);
}

}  // namespace

bool is_read_in_project(const Code& code, std::string_view key) {
  if (!code.index) return code.module->named(key).size() > 1;
  const python::Module* own = code.index->at(code.module->path);
  return own && std::ranges::count(code.index->project_around(*own).readers_of(
                                       key, SettingOrigin::call(*own, code.span)),
                                   false, &Reader::is_write) > 0;
}

Consequence consequence_of(const Subject& subject, std::string_view key, bool matters) {
  const Consequence found = subject.config().code
                                ? consequence_in_code(subject, key, matters)
                                : consequence_in_parser(subject.parser(), matters);
  return {found.prediction.of_name(), found.words};
}

std::string title_of(Library library, Release version) {
  return concat(info(library).title, " ", info(library, version).first);
}

std::string refusal_of_fix(std::string_view version, bool has_target) {
  return concat(version, " would refuse the fix",
                has_target ? "" : ", so it needs a target such as `--to latest`");
}

Finding& report_removed(const VersionedKey& key, Findings& findings) {
  Release gone = key.possible.last();
  while (!key.having.contains({static_cast<std::uint8_t>(gone.index - 1)})) --gone.index;
  return report_missing(
      key, Rule::removed_key, key.matters,
      concat("`", key.entry.key, "` was removed", key.owner.empty() ? "" : " from ", key.owner,
             " in ", version_title(key, gone)),
      findings);
}

Finding& report_too_new(const VersionedKey& key, std::string_view lacking, Findings& findings) {
  // To assign a new field is a common way to serve old and new versions alike.
  const bool matters = key.matters && !is_only_assigned(key.subject, key.entry.key);
  return report_missing(
      key, Rule::too_new_key, matters,
      concat("`", key.entry.key, "` arrives in ", key.owner, key.owner.empty() ? "" : " with ",
             version_title(key, key.having.first()),
             lacking.empty() ? "" : concat("; ", lacking, " does not have it")),
      findings);
}

void offer_rename(const Subject& subject, const Entry& entry, std::string_view name,
                  Finding& finding, bool safe) {
  finding.with_fix(rename_key(entry, name), safe && !subject.may_be_set_elsewhere(name));
}

}  // namespace trainargs
