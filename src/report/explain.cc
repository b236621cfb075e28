#include "report/explain.h"

#include "base/text.h"
#include "catalog/deepspeed.h"
#include "catalog/fields.h"
#include "catalog/fsdp_keys.h"
#include "catalog/rules.h"
#include "report/style.h"

namespace trainargs {
namespace {

std::string line(std::string_view label, std::string_view text) {
  return concat(padded(label), text, "\n");
}

/// Values with their releases, the releases left out where there is but one value.
std::string history(const std::vector<std::pair<std::string, ReleaseSet>>& eras,
                    Library library = Library::transformers) {
  std::vector<std::pair<std::string, ReleaseSet>> merged;
  for (const auto& [text, releases] : eras) {
    if (merged.empty() || merged.back().first != text) merged.emplace_back(text, ReleaseSet());
    merged.back().second = merged.back().second | releases;
  }
  std::vector<std::string> parts;
  parts.reserve(merged.size());
  for (const auto& [text, releases] : merged)
    parts.push_back(merged.size() == 1 ? text
                                       : concat(text, " (", describe(library, releases), ")"));
  return join(parts, "; ");
}

std::string deprecation_text(const Deprecation& deprecation) {
  if (deprecation.kind == DeprecationKind::renamed)
    return concat("renamed to ", name_of(deprecation.successor));
  if (deprecation.kind == DeprecationKind::converted)
    return concat("converted to ", name_of(deprecation.successor));
  return concat(deprecation.kind == DeprecationKind::no_effect ? "no effect on the model: "
                                                               : "cannot be carried: ",
                deprecation.help);
}

std::string explain_field(Field field) {
  const FieldInfo& known = info(field);
  std::vector<std::pair<std::string, ReleaseSet>> types;
  std::vector<std::pair<std::string, ReleaseSet>> defaults;
  for (const FieldEra& era : known.eras) {
    types.emplace_back(describe(era.types), era.releases);
    defaults.emplace_back(era.default_kind == DefaultKind::required
                              ? "required"
                              : concat(era.default_json, era.default_kind == DefaultKind::machine
                                                             ? ", depending on what is installed"
                                                             : ""),
                          era.releases);
  }
  std::string out =
      concat(known.name, " (argument", known.seq2seq_only ? " of Seq2SeqTrainingArguments" : "",
             ")\n\n", known.about, "\n\n", line("releases", describe(known.releases)),
             line("type", history(types)), line("default", history(defaults)));
  for (const Choice& choice : known.choices) {
    out += line(&choice == known.choices.data() ? "choices" : "",
                choice.releases == known.releases
                    ? std::string(choice.value)
                    : concat(choice.value, " (", describe(choice.releases), ")"));
  }
  if (const Deprecation* deprecation = deprecation_of(field))
    out += line("fate", deprecation_text(*deprecation));
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.successor == field && deprecation.field != field)
      out += line("replaces", name_of(deprecation.field));
  }
  return out;
}

std::string explain_fsdp_key(const FsdpKeyInfo& key) {
  std::vector<std::string> spellings;
  std::vector<std::pair<std::string, ReleaseSet>> defaults;
  for (const Spelling& spelled : key.trainer)
    spellings.push_back(concat(spelled.text, " (", describe(spelled.releases), ")"));
  for (const Spelling& spelled : key.defaults_json)
    defaults.emplace_back(spelled.text, spelled.releases);
  std::string out = concat(
      key.name, " (FSDP setting)\n\n", key.about, "\n\n",
      line("Trainer", spellings.empty() ? "not read" : join(spellings, "; ")),
      line("Accelerate", key.accelerate.empty() ? "not read" : concat(kFsdpPrefix, key.accelerate)),
      line("axolotl", key.axolotl.empty() ? "not read" : key.axolotl));
  if (!spellings.empty()) out += line("default", history(defaults));
  if (!key.choices.empty()) out += line("choices", join(key.choices, ", "));
  if (key.fsdp1_only) out += line("FSDP2", "no effect");
  return out;
}

std::string explain_deepspeed_key(const DeepSpeedKey& key) {
  constexpr Library kLibrary = Library::deepspeed;
  std::vector<std::pair<std::string, ReleaseSet>> types;
  std::vector<std::pair<std::string, ReleaseSet>> defaults;
  for (const Release version : key.versions) {
    const DeepSpeedEra& era = *era_of(key, version);
    if (era.checked) types.emplace_back(describe(era.types), ReleaseSet::of(version));
    if (!era.default_json.empty()) defaults.emplace_back(era.default_json, ReleaseSet::of(version));
  }
  std::string out = concat(key.path, " (DeepSpeed setting)\n\n");
  const auto add = [&](std::string_view label, const std::string& text) {
    if (!text.empty()) out += line(label, text);
  };
  const auto add_versions = [&](std::string_view label, ReleaseSet versions) {
    if (!versions.empty()) add(label, describe(kLibrary, versions));
  };
  add_versions("versions", key.versions);
  add_versions("refused", versions_where(key, &DeepSpeedEra::refused));
  add_versions("deprecated", versions_where(key, &DeepSpeedEra::deprecated));
  add("successor", std::string(key.eras.back().successor));
  add("type", history(types, kLibrary));
  add("default", history(defaults, kLibrary));
  add("choices", join(key.eras.back().choices, ", "));
  std::vector<std::string_view> inside;
  for (const DeepSpeedKey* member : keys_inside(key.path)) {
    if (member->versions.contains(newest(kLibrary))) inside.push_back(last_part(member->path, '.'));
  }
  add("keys", join(inside, ", "));
  if (const std::string_view setting = launcher_key_for(key.path); !setting.empty())
    add("launcher", concat("`", setting, "` sets it"));
  return out;
}

std::string explain_filling(const FilledValue& filled) {
  return line("\"auto\"", concat(filled.with, " (Transformers ", describe(filled.releases), ")"));
}

/// By its whole path. A name alone stands for each key that ends so, unless it is ours otherwise.
void add_deepspeed_keys(std::string_view name, std::vector<std::string>& parts) {
  if (name.starts_with("deepspeed.")) name.remove_prefix(name.find('.') + 1);
  const bool is_taken = !parts.empty() || find_deepspeed_key(name);
  const auto is_meant = [&](std::string_view path) {
    return path == name || (!is_taken && last_part(path, '.') == name);
  };
  for (const DeepSpeedKey& key : kDeepSpeedKeys) {
    if (!is_meant(key.path)) continue;
    const FilledValue* filled = find_filled_value(key.path);
    parts.push_back(explain_deepspeed_key(key) + (filled ? explain_filling(*filled) : ""));
  }
  for (const FilledValue& filled : kFilledValues) {
    if (is_meant(filled.path) && !find_deepspeed_key(filled.path))
      parts.push_back(concat(filled.path, " (DeepSpeed setting)\n\n", explain_filling(filled)));
  }
}

}  // namespace

std::string explain(std::string_view name) {
  std::vector<std::string> parts;
  if (const std::optional<Rule> rule = find_rule(name))
    parts.push_back(concat(name, " (rule)\n\n", info(*rule).text, "\n"));
  if (const std::optional<Field> field = find_field(name)) parts.push_back(explain_field(*field));
  if (const std::optional<FsdpKey> key = find_fsdp_key(last_part(name, '.'));
      key && !(contains(name, ".") && find_deepspeed_key(name)))
    parts.push_back(explain_fsdp_key(info(*key)));
  add_deepspeed_keys(name, parts);
  return join(parts, "\n");
}

std::vector<std::string_view> explainable_names() {
  std::vector<std::string_view> names;
  for (const RuleInfo& rule : kRules) names.push_back(rule.name);
  for (const FieldInfo& field : kFields) names.push_back(field.name);
  for (const FsdpKeyInfo& key : kFsdpKeys) names.push_back(key.name);
  for (const DeepSpeedKey& key : kDeepSpeedKeys) {
    if (!among(names, key.path)) names.push_back(key.path);
  }
  return names;
}

}  // namespace trainargs
