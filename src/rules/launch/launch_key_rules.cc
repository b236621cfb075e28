// The keys of a launch config, against the versions of Accelerate.
#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/fsdp_keys.h"
#include "model/launch/launcher.h"
#include "rules/launch/launch_rules.h"
#include "rules/rules.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

constexpr Library kLauncher = Library::accelerate;

void unknown_key(const Entry& entry, Findings& findings) {
  std::vector<std::string_view> names;
  for (const VersionedName& key : kLaunchKeys) names.push_back(key.name);
  const std::string_view meant = nearest(entry.key, names);
  Finding& finding =
      findings.add(kCrash, Rule::invalid_launch_config, entry.key, entry.key_span,
                   concat("`accelerate launch` refuses the unknown key `", entry.key, "`"));
  if (!meant.empty()) {
    finding.with_help(concat("did you mean `", meant, "`?"));
  } else if (find_fsdp_key(entry.key)) {
    finding.with_help("FSDP settings go inside `fsdp_config`");
  }
}

void key_of_other_versions(const Entry& entry, ReleaseSet having, const Stack& stack,
                           Findings& findings) {
  const ReleaseSet refusing = expected_launchers(stack) - having;
  if (refusing.empty()) return;
  Finding& finding = findings.add(
      launcher_crash_unless(having, stack), Rule::invalid_launch_config, entry.key, entry.key_span,
      concat(name_launchers(refusing), " refuses the key `", entry.key, "`"));
  finding.with_help(concat("it is one in ", name_launchers(having)));
  if (!entry.value.truthy() && !entry.value.unknown()) finding.with_fix(remove_entry(entry), false);
}

/// The launcher copies the keys of this block over its flags, and never looks at the others.
void too_new_fsdp_keys(const Value& root, const Stack& stack, Findings& findings) {
  const Value* block = root.find("fsdp_config");
  if (!block || !block->mapping()) return;
  const ReleaseSet versions = stack.possible(kLauncher);
  for (const Entry& entry : *block->mapping()) {
    if (!is_too_new_fsdp_key(entry.key, stack)) continue;
    const ReleaseSet having =
        versions_with(kLaunchFlags, concat(kFsdpPrefix, without_prefix(entry.key)));
    findings
        .add(kAdvice, Rule::ignored_key, dotted("fsdp_config", entry.key), entry.key_span,
             concat(name_launchers(versions), " does not read `", entry.key, "`"))
        .with_help(concat("it arrives in ", info(kLauncher, having.first()).first));
  }
}

/// The same goes for `deepspeed_config`, which people take for DeepSpeed's own config.
void stray_deepspeed_keys(const Value& root, Findings& findings) {
  const Value* block = root.find("deepspeed_config");
  const Value* mode = root.find("distributed_type");
  if (!block || !block->mapping() || !mode || mode->text() != "DEEPSPEED") return;
  for (const Entry& entry : *block->mapping()) {
    const LauncherFlag* flag = find_launcher_flag(Launcher::accelerate, entry.key);
    if ((flag && flag->name == entry.key) || !versions_with(kLaunchKeys, entry.key).empty())
      continue;
    findings
        .add(kAdvice, Rule::ignored_key, dotted("deepspeed_config", entry.key), entry.key_span,
             concat("Accelerate does not read `", entry.key, "` in `deepspeed_config`"))
        .with_help("DeepSpeed's own keys go in a JSON file, which `deepspeed_config_file` names");
  }
}

}  // namespace

ReleaseSet expected_launchers(const Stack& stack) { return Versions(kLauncher, stack).expected; }

Prediction launcher_crash_unless(ReleaseSet taking, const Stack& stack) {
  return Versions(kLauncher, stack).unless(taking);
}

std::string name_launchers(ReleaseSet versions) {
  return concat("Accelerate ", describe(kLauncher, versions));
}

void check_launch_keys(const Value& root, const Stack& stack, Findings& findings) {
  for (const Entry& entry : *root.mapping()) {
    const ReleaseSet having = versions_with(kLaunchKeys, entry.key);
    if (having.empty()) {
      unknown_key(entry, findings);
    } else {
      key_of_other_versions(entry, having, stack, findings);
    }
  }
  too_new_fsdp_keys(root, stack, findings);
  stray_deepspeed_keys(root, findings);
}

}  // namespace trainargs
