#include "fix/fsdp_flags.h"

#include <algorithm>

#include "base/json_text.h"
#include "migrate/migration.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

/// The flags that became keys of `fsdp_config`.
std::vector<const Entry*> old_flags_of(const Config& config) {
  std::vector<const Entry*> flags;
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.step != StepKind::fsdp) continue;
    if (const Entry* entry = find_entry(config.entries(), name_of(deprecation.field)))
      flags.push_back(entry);
  }
  return flags;
}

Diagnostic* finding_at(Diagnostics& findings, const Entry& entry) {
  const auto found = std::ranges::find_if(findings.all(), [&](const Diagnostic& finding) {
    return (finding.rule == Rule::removed_key || finding.rule == Rule::deprecated_key) &&
           finding.span.source == 0 &&
           (finding.span.begin == entry.key_span.begin ||
            finding.span.begin == entry.value.span().begin);
  });
  return found == findings.all().end() ? nullptr : &*found;
}

/// Whether the new flags alone would not give the old run.
bool needs_a_person(const Migration& migration) {
  return std::ranges::any_of(migration.findings.all(), [](const Diagnostic& finding) {
    return finding.severity == Severity::warning &&
           (finding.rule == Rule::launcher_setting || finding.rule == Rule::dropped_setting ||
            finding.rule == Rule::replaced_value);
  });
}

std::vector<Edit> edits_for(const Entry& words, const std::vector<const Entry*>& old_flags,
                            const Value& fsdp, const Value& block) {
  std::vector<Edit> edits;
  if (fsdp.boolean()) {
    edits.push_back(strip_value(words));
  } else if (fsdp != words.value) {
    edits.push_back(replace_value(words.value, fsdp));
  }
  const std::string_view name = name_of(Field::fsdp_config);
  if (old_flags.empty()) edits.push_back(add_entries_after(words, {{name, json_line(block)}}));
  for (const Entry* flag : old_flags) {
    if (flag != old_flags.front()) {
      edits.push_back(remove_entry(*flag));
      continue;
    }
    edits.push_back(rename_key(*flag, name));
    edits.push_back(replace_value(flag->value, json_line(block)));
  }
  return edits;
}

void offer(const Config& config, const Sources& sources, Release target, Diagnostics& findings) {
  const Entry* words = find_entry(config.entries(), name_of(Field::fsdp));
  // The flags may only add to a config in a file, which is not ours to rewrite here.
  if (!words || !words->value.string() || config.root.find(name_of(Field::fsdp_config))) return;
  const std::vector<const Entry*> old_flags = old_flags_of(config);
  Diagnostic* finding = finding_at(findings, old_flags.empty() ? *words : *old_flags.front());
  if (!finding) return;

  Config alone{.dialect = Dialect::arguments, .syntax = config.syntax, .root = Mapping{*words}};
  for (const Entry* flag : old_flags) alone.root.mapping()->push_back(*flag);
  if (holds_unknown(alone.root)) return;
  const MigrateOptions options{.to = Stack::of(target)};
  const Migration migration = migrate(alone, sources, options);
  const Value* fsdp = migration.output.find(name_of(Field::fsdp));
  const Value* block = migration.output.find(name_of(Field::fsdp_config));
  if (migration.failed() || !fsdp || !block) return;
  finding->fix = edits_for(*words, old_flags, *fsdp, *block);
  // Hidden flags or a launch config may say more of FSDP.
  finding->fix_is_safe = !needs_a_person(migration) && !config.is_partial &&
                         !config.command->launch_config &&
                         !given_flag(config.command->launcher, "use_fsdp");
}

}  // namespace

void offer_fsdp_flags(const Input& input, Release target, Diagnostics& findings) {
  if (!behaves(target, Behaviour::reads_inline_json)) return;
  for (const Config& config : input.configs) {
    if (config.command) offer(config, input.sources, target, findings);
  }
}

}  // namespace trainargs
