// Keys that no release has.
#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"
#include "model/machine.h"
#include "rules/missing_names.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

constexpr std::size_t kMostSlips = 100;

bool is_recipe_key(const Subject& subject, std::string_view key) {
  return among(kRecipeKeys, key) || subject.is_own_key(key) || is_subclass_field(key);
}

std::string_view likely_meant(const Subject& subject, std::string_view key) {
  static const std::vector<std::string_view> kNames = [] {
    std::vector<std::string_view> names;
    // Newest first, so that of two names equally near the current one wins.
    for (const Field field : fields_of(kLatest)) names.push_back(name_of(field));
    for (const Deprecation& deprecation : kDeprecations)
      names.push_back(name_of(deprecation.field));
    // Recipes have whole families of such names: tp_size, cp_size, ep_size.
    std::erase_if(names, [](std::string_view name) { return among(kSharedNames, name); });
    return names;
  }();
  if (find_field(key) || is_recipe_key(subject, key)) return "";
  const std::string_view name = nearest(key, kNames);
  // Beside the real key, a similar one is something else.
  return name.empty() || subject.written(*find_field(name)) ? "" : name;
}

/// Whether the release has the field, or a further fix would rename it to one that it has.
bool is_usable(Field field, Release release) {
  const Deprecation* deprecation = deprecation_of(field);
  return has(release, field) || (deprecation && deprecation->step == StepKind::rename &&
                                 has(release, deprecation->successor));
}

void suggest(const Subject& subject, const Entry& entry, std::string_view meant, Finding& finding) {
  finding.with_help(concat("did you mean `", meant, "`?"));
  if (is_usable(*find_field(meant), subject.release()))
    finding.with_fix(rename_key(entry, meant), false);
}

Finding& report_unknown(const Subject& subject, std::string_view key, const Span& span,
                        std::string_view message, Findings& findings, bool matters = true) {
  const auto [what, words] = consequence_of(subject, key, matters);
  const Prediction everywhere =
      what.on(Library::transformers, all_releases(), ReleaseSet::of(subject.release()));
  return findings.add(everywhere.resting_on(RunLink::library), Rule::unknown_key, key, span,
                      concat(message, words));
}

/// A comment, or the key by which a loader learns which class to build.
bool is_for_the_loader(std::string_view key) { return key.starts_with('_') || key == "()"; }

/// The script may have classes that we do not know, so only a slip or a lone stray is reported.
void keys_of_unknown_script(const Subject& subject, Findings& findings) {
  const Config& config = subject.config();
  std::vector<std::pair<const Entry*, std::string_view>> slips;
  std::vector<const Entry*> others;
  for (const Entry& entry : config.entries()) {
    if (slips.size() == kMostSlips) break;
    if (entry.key.field()) continue;
    if (is_machine_state(entry.key, config)) {
      report_unknown(
          subject, entry.key, entry.key_span,
          concat("`", entry.key, "` is machine state, which the constructor does not take"),
          findings, false)
          .with_fix(remove_entry(entry));
    } else if (const std::string_view meant = likely_meant(subject, entry.key); !meant.empty()) {
      slips.emplace_back(&entry, meant);
    } else {
      others.push_back(&entry);
    }
  }
  const auto report = [&](const Entry& entry) -> Finding& {
    return report_unknown(subject, entry.key, entry.key_span,
                          concat("`", entry.key, "` is not a Trainer argument"), findings);
  };
  findings.doubting(others.empty() ? "" : "it may be a key of your script's own", [&] {
    for (const auto& [entry, meant] : slips) suggest(subject, *entry, meant, report(*entry));
  });
  constexpr std::size_t kMostStrays = 2;
  // A script that drops the other names does so since it has some of its own.
  if (others.size() > kMostStrays || config.command || config.is_partial ||
      subject.parser().extra_names == Parser::ExtraNames::dropped ||
      std::ranges::any_of(others, [&](const Entry* entry) {
        return is_for_the_loader(entry->key) || is_recipe_key(subject, entry->key);
      })) {
    return;
  }
  for (const Entry* entry : others) {
    findings.doubting(
        find_fsdp_key(entry->key)
            ? "FSDP settings go inside `fsdp_config`"
            : "if your script takes it, list it under `extra-fields` in .trainargs.yaml",
        [&] { report(*entry); });
  }
}

bool is_declared(const Subject& subject, std::string_view name) {
  const Config& config = subject.config();
  const bool is_field = find_field(name).has_value();
  return is_field_of(config.class_name, name) || (is_field && config.class_name.empty()) ||
         (config.own_class && config.own_class->declared.contains(name)) ||
         (subject.is_own_key(name) && !(is_field && config.code));
}

void keywords_of_call(const Subject& subject, Findings& findings) {
  const Config& config = subject.config();
  const Code& code = *config.code;
  for (const Entry& entry : config.entries()) {
    if (is_declared(subject, entry.key)) continue;
    const bool is_state = is_machine_state(entry.key, config);
    const std::string_view meant = is_state ? "" : likely_meant(subject, entry.key);
    if ((code.may_take_more || code.is_patched) && !is_state && meant.empty()) continue;
    Finding& finding =
        report_unknown(subject, entry.key, entry.key_span,
                       concat(code.symbol.empty() ? "the project's subclass of `" : "`",
                              last_part(config.class_name, '.'), "` takes no `", entry.key, "`"),
                       findings);
    if (is_state) finding.with_fix(remove_entry(entry));
    if (!meant.empty()) suggest(subject, entry, meant, finding);
    if (entry.key.field()) finding.with_help("it is a field of `Seq2SeqTrainingArguments`");
  }
}

/// argparse takes any prefix of a flag, and `no_` before a switch that is on by default.
bool is_taken_as_flag(const Subject& subject, const std::string& name) {
  if (is_declared(subject, name) || name == "help") return true;
  if (name.starts_with("no_") && is_taken_as_flag(subject, name.substr(3))) return true;
  if (const OwnClass* own = subject.config().own_class.get()) {
    const auto longer = own->declared.lower_bound(name);
    if (longer != own->declared.end() && longer->starts_with(name)) return true;
  }
  return !find_field(name) && std::ranges::any_of(kAllFields, [&](Field field) {
    return name_of(field).starts_with(name);
  });
}

/// `dashes` stand before a name in the message.
void report_undeclared(const Subject& subject, std::string_view written, const Span& span,
                       std::string_view dashes, Findings& findings) {
  const Config& config = subject.config();
  const std::string name =
      dashes.empty() ? std::string(written) : with_underscores(std::string(written));
  Finding& finding =
      report_unknown(subject, name, span,
                     concat("no class that ", last_part(subject.parser().closed_in, '/'),
                            " parses declares `", dashes, written, "`"),
                     findings);
  const Entry* entry = find_entry(config.entries(), name);
  if (const std::string_view meant = likely_meant(subject, name); entry && !meant.empty())
    suggest(subject, *entry, meant, finding);
  if (!config.own_class) return;
  const NameSet& own = config.own_class->declared;
  const std::vector<std::string_view> names(own.begin(), own.end());
  if (const std::string_view meant = nearest(name, names); !meant.empty())
    finding.with_help(concat("did you mean `", dashes, meant, "`?"));
}

void names_of_closed_parser(const Subject& subject, Findings& findings) {
  const Config& config = subject.config();
  if (config.command) {
    for (const Flag& flag : config.command->flags) {
      if (!is_taken_as_flag(subject, with_underscores(flag.name)))
        report_undeclared(subject, flag.name, flag.name_span, "--", findings);
    }
  }
  for (const Entry& entry : config.entries()) {
    const bool is_of_recipe = !config.command || entry.key_span.source != 0;
    if (is_of_recipe && !is_declared(subject, entry.key))
      report_undeclared(subject, entry.key, entry.key_span, "", findings);
  }
}

}  // namespace

void check_unknown_keys(const Subject& subject, Findings& findings) {
  if (subject.names_missing_class()) return;
  if (subject.config().code) return keywords_of_call(subject, findings);
  if (subject.is_closed()) return names_of_closed_parser(subject, findings);
  if (std::ranges::any_of(subject.config().entries(), [&](const Entry& entry) {
        return !entry.key.field() && !subject.is_own_key(entry.key);
      })) {
    keys_of_unknown_script(subject, findings);
  }
}

}  // namespace trainargs
