// The keys of a DeepSpeed config, against the versions of DeepSpeed.
#include <algorithm>

#include "base/text.h"
#include "rules/deepspeed/deepspeed_rules.h"

namespace trainargs {
namespace {

/// JSON has no comments, so people write them as keys.
bool is_comment(std::string_view key) {
  return key.empty() || !is_letter(key[0]) || contains(lower(key), "comment");
}

/// A slip for a key of the block, or a key of another block.
std::string advice_for(std::string_view name, std::string_view block, ReleaseSet versions) {
  std::vector<std::string_view> names;
  for (const DeepSpeedKey* key : keys_inside(block)) {
    if (!(key->versions & versions).empty()) names.push_back(last_part(key->path, '.'));
  }
  if (const std::string_view meant = nearest(name, names); !meant.empty())
    return concat("did you mean `", meant, "`?");
  std::vector<std::string_view> homes;
  for (const DeepSpeedKey& key : kDeepSpeedKeys) {
    if (key.path.ends_with(name) && last_part(key.path, '.') == name &&
        !(key.versions & versions).empty())
      homes.push_back(key.path.substr(0, key.path.size() - name.size()));
  }
  if (homes.size() != 1) return {};
  return homes[0].empty()
             ? "it goes at the top level"
             : concat("it goes inside `", homes[0].substr(0, homes[0].size() - 1), "`");
}

class KeyRules {
 public:
  KeyRules(const DeepSpeedBlock& block, Findings& findings)
      : block_(block), versions_(block.versions), findings_(findings) {}

  void check(const Mapping& entries, const DeepSpeedKey* parent) {
    for (const Entry& entry : entries) {
      const std::string path = dotted(parent ? parent->path : "", entry.key);
      const DeepSpeedKey* key = contains(entry.key, ".") ? nullptr : find_deepspeed_key(path);
      if (!key || !(versions_.expected - key->versions).empty()) unread(entry, path, key, parent);
      if (!key || (key->versions & versions_.possible).empty()) continue;
      check_deepspeed_value(block_, *key, entry.value, findings_);
      deprecated(entry, *key, entries);
      if (entry.value.mapping() && knows_keys_inside(path)) check(*entry.value.mapping(), key);
    }
  }

 private:
  /// Some versions hand a block on whole that later ones have a model for.
  [[nodiscard]] bool knows_keys_inside(std::string_view path) const {
    return std::ranges::any_of(keys_inside(path), [&](const DeepSpeedKey* key) {
      return !(key->versions & versions_.possible).empty();
    });
  }

  /// For a key that some expected version does not read.
  void unread(const Entry& entry, const std::string& path, const DeepSpeedKey* key,
              const DeepSpeedKey* parent) {
    const ReleaseSet reading = key ? key->versions : ReleaseSet();
    const ReleaseSet closed =
        parent ? versions_where(*parent, &DeepSpeedEra::closed) : ReleaseSet();
    const ReleaseSet gone = key ? versions_where(*key, &DeepSpeedEra::refused) : ReleaseSet();
    // A closed block drops each "auto" before it looks at its keys.
    const ReleaseSet refusing = (is_auto(&entry.value) ? ReleaseSet() : closed - reading) | gone;
    const std::string help =
        reading.empty() ? advice_for(entry.key, parent ? parent->path : "", versions_.expected)
                        : concat("it is a key in ", deepspeed_name(reading));
    if (const std::optional<Prediction> crash = versions_.refusal(refusing)) {
      const bool may_be_read = !versions_.are_stated && !reading.empty();
      Rule rule = Rule::unknown_key;
      if (!reading.empty())
        rule = reading.first() > versions_.expected.first() ? Rule::too_new_key : Rule::removed_key;
      findings_
          .add(crash->doubted_if(may_be_read, "nothing says which version you use"), rule,
               block_.key(path), entry.key_span,
               concat(deepspeed_name(refusing & versions_.possible), " refuses the key `", path,
                      "`"))
          .with_help(help);
      return;
    }
    // Of the other blocks, parts go on to code that the schema does not cover.
    const bool is_complete =
        !parent || !closed.empty() || among({"optimizer", "scheduler"}, parent->path);
    const bool is_slip = !key && help.starts_with("did you");
    if (!(reading & versions_.expected).empty() || is_comment(entry.key) ||
        !(is_complete || is_slip) || is_read_by_project(block_.config, block_.key(path))) {
      return;
    }
    findings_
        .add(kAdvice, Rule::ignored_key, block_.key(path), entry.key_span,
             concat(key ? deepspeed_name(versions_.possible - reading) : "DeepSpeed",
                    " does not read `", path, "`"))
        .with_help(help);
  }

  void deprecated(const Entry& entry, const DeepSpeedKey& key, const Mapping& siblings) {
    const DeepSpeedEra* era = era_of(key, versions_.expected.last());
    if (!era || !era->deprecated || is_auto(&entry.value)) return;
    const ReleaseSet versions = versions_where(key, &DeepSpeedEra::deprecated);
    const Entry* successor = find_entry(siblings, era->successor);
    if (successor && era->passed_on != PassedOn::never && !is_auto(&successor->value)) {
      findings_
          .add(versions_.refusal(versions).value_or(kAdvice), Rule::deprecated_key,
               block_.key(key.path), entry.key_span,
               concat("DeepSpeed refuses `", entry.key, "` beside `", era->successor,
                      "`, which replaced it"))
          .with_related(successor->key_span, "its successor")
          .with_help("remove the old key")
          .with_fix(remove_entry(entry), false);
      return;
    }
    if (!versions_.are_stated) return;
    Finding& finding =
        findings_.add(kAdvice, Rule::deprecated_key, block_.key(key.path), entry.key_span,
                      concat("`", key.path, "` is deprecated in ",
                             deepspeed_name(versions & versions_.expected)));
    if (era->passed_on != PassedOn::never) finding.with_help(concat("use `", era->successor, "`"));
    if (era->passed_on == PassedOn::unchanged && !successor)
      finding.with_fix(rename_key(entry, era->successor), false);
  }

  const DeepSpeedBlock& block_;
  const Versions& versions_;
  Findings& findings_;
};

void find_unfilled(const DeepSpeedBlock& block, const Mapping& entries, std::string_view parent,
                   Release release, Findings& findings) {
  for (const Entry& entry : entries) {
    const std::string path = dotted(parent, entry.key);
    if (entry.value.mapping())
      find_unfilled(block, *entry.value.mapping(), path, release, findings);
    if (path == "steps_per_print") continue;  // Accelerate overwrites it
    if (!is_auto(&entry.value) || !launcher_key_for(path).empty()) continue;
    const FilledValue* filled = find_filled_value(path);
    if (filled && (filled->releases.contains(release) || !block.is_for_trainer)) continue;
    findings
        .add(block.unless_mended(kStartCrash), Rule::deepspeed_mismatch, block.key(path),
             entry.value.span(),
             concat("nothing fills in the \"auto\" of `", path, "`, and Accelerate stops at it"))
        .with_help(filled ? concat("only Transformers ", describe(filled->releases), " does")
                          : "write a value, or remove the key");
  }
}

}  // namespace

void check_deepspeed_keys(const DeepSpeedBlock& block, Findings& findings) {
  KeyRules(block, findings).check(*block.root.mapping(), nullptr);
}

void check_unfilled_values(const DeepSpeedBlock& block, Release release, Findings& findings) {
  find_unfilled(block, *block.root.mapping(), "", release, findings);
}

}  // namespace trainargs
