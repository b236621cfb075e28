// What stands between the launcher's name and the script.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/launch_tables.h"
#include "project/configs/spelling.h"
#include "rules/fsdp/fsdp_value_rules.h"
#include "rules/launch/launch_rules.h"
#include "syntax/numbers.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

using Takes = LauncherFlag::Takes;

Finding& refuse(const Prediction& what, const Flag& flag, std::string message, Findings& findings) {
  return findings.add(what, Rule::invalid_launcher_flag, with_underscores(flag.name),
                      flag.name_span, std::move(message));
}

void unknown_flag(const Flag& flag, Launcher launcher, Findings& findings) {
  const std::string name = with_underscores(flag.name);
  std::vector<std::string_view> names;
  std::string help;
  for (const LauncherFlag& known : kLauncherFlags) {
    if (known.launcher == launcher) names.push_back(known.name);
    if (known.launcher != launcher && known.name == name)
      help = concat("it is a flag of `", name_of(known.launcher), "`");
  }
  if (find_field(name)) help = "the Trainer's arguments go after the script";
  if (const std::string_view meant = nearest(name, names); !meant.empty())
    help = concat("did you mean `--", meant, "`?");
  refuse(kCrash.doubted_if(help.empty(), "it may be of a version that trainargs does not know"),
         flag, concat("`", name_of(launcher), "` has no flag `--", flag.name, "`"), findings)
      .with_help(help);
}

/// False if the spelling is refused.
bool check_accelerate_spelling(const Flag& flag, const LauncherFlag& known, const Stack& stack,
                               Findings& findings) {
  ReleaseSet taking = versions_with(kLaunchFlags, known.name);
  const bool is_abbreviated = flag.name.size() < known.name.size();
  if (is_abbreviated) taking = taking & kFlagsMayBeAbbreviated;
  if (contains(flag.name, "-")) taking = taking & kFlagsTakeDashes;
  const ReleaseSet refusing = expected_launchers(stack) - taking;
  if (refusing.empty()) return true;
  refuse(launcher_crash_unless(taking, stack), flag,
         concat(name_launchers(refusing), " has no flag `--", flag.name, "`"), findings)
      .with_help(flag.name != known.name ? concat("write `--", known.name, "`")
                                         : concat("it is one in ", name_launchers(taking)));
  return false;
}

/// What torchrun wants, if it would refuse the word when it reads its two counts.
std::string_view wanted_as_count(const LauncherFlag& known, std::string_view word) {
  if (known.launcher != Launcher::torchrun || parse_integer(word)) return {};
  if (known.name == "nproc_per_node" && !names_devices(word)) return "an integer, auto, gpu or cpu";
  const std::vector<std::string_view> ends = split(word, ":");
  const bool is_range = ends.size() == 2 && std::ranges::all_of(ends, all_digits);
  return known.name == "nnodes" && !is_range ? "an integer or MIN:MAX" : "";
}

void check_word(const Flag& flag, const LauncherFlag& known, Findings& findings) {
  if (flag.words.empty() != (known.takes == Takes::nothing)) {
    refuse(kCrash, flag,
           concat("`--", flag.name, flag.words.empty() ? "` needs a value" : "` takes no value"),
           findings);
    return;
  }
  if (flag.words.empty() || !flag.words[0].is_known() || is_filled_in_later(flag.words[0].text))
    return;
  const Word& word = flag.words[0];
  const std::vector<std::string_view> choices = split(known.choices);
  std::string wanted(wanted_as_count(known, word.text));
  if (known.takes == Takes::integer && !parse_integer(word.text)) wanted = "an integer";
  if (known.takes == Takes::number && !parse_float(word.text)) wanted = "a number";
  if (!choices.empty() && !among(choices, word.text))
    wanted = concat("one of ", join(choices, ", "));
  if (wanted.empty()) return;
  refuse(kCrash.of_value(), flag,
         concat("`--", flag.name, "` takes ", wanted, ", not ", brief(word.text)), findings)
      .span = word.span;
}

void check_flag(const Flag& flag, Launcher launcher, const Stack& stack, Findings& findings) {
  const LauncherFlag* known = find_launcher_flag(launcher, flag.name);
  if (!known) {
    unknown_flag(flag, launcher, findings);
  } else if (launcher != Launcher::accelerate && contains(flag.name, "-") &&
             !known->has_dashed_name) {
    refuse(kCrash, flag, concat("`", name_of(launcher), "` has no flag `--", flag.name, "`"),
           findings)
        .with_help(concat("write `--", known->name, "`"));
  } else if (launcher != Launcher::accelerate ||
             check_accelerate_spelling(flag, *known, stack, findings)) {
    check_word(flag, *known, findings);
  }
}

void two_at_once(const Flag* first, const Flag* second, Findings& findings) {
  if (!first || !second) return;
  refuse(kCrash, *second, concat("`--", second->name, "` cannot go with `--", first->name, "`"),
         findings)
      .with_help("keep one");
}

void two_modes(const LauncherCall& call, Findings& findings) {
  const Flag* first = nullptr;
  for (const Flag& flag : call.flags) {
    const std::string name = with_underscores(flag.name);
    if (mode_of_flag(name).empty() || name == "use_megatron_lm") continue;
    if (first && with_underscores(first->name) != name) two_at_once(first, &flag, findings);
    first = first ? first : &flag;
  }
}

void values_from_flags(const Subject& s, const AccelerateLaunch& launch, Findings& findings) {
  constexpr std::string_view kBackend = "dynamo_backend";  // its parser's choices are computed
  if (given_flag(s.config().command->launcher, kBackend)) {
    check_launch_choice(Rule::invalid_launcher_flag, kBackend, *launch.root.find(kBackend),
                        s.stack(), findings);
  }
  const Value* block = launch.root.find("fsdp_config");
  if (!block || !block->mapping() || !launch.is_in_mode("FSDP")) return;

  for (const Entry& entry : *block->mapping()) {
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    if (key && entry.key_span.source == 0 && key != FsdpKey::version)
      check_fsdp_value({entry, std::string(entry.key), FsdpReader::accelerate, kLatest, true}, *key,
                       findings);
  }
}

void no_size_to_wrap_by(const Subject& s, const AccelerateLaunch& launch, Findings& findings) {
  const std::optional<FsdpRun>& run = s.fsdp();
  const ReleaseSet refusing = expected_launchers(s.stack()) - kDefaultWrapSizeWorks;
  if (!run || !launch.is_in_mode("FSDP") || launch.is_partial || refusing.empty() ||
      !run->uses(FsdpKey::min_num_params) || run->origin(FsdpKey::min_num_params)) {
    return;
  }
  const Entry* policy = run->origin(FsdpKey::auto_wrap_policy);
  if (!policy) return;
  findings
      .add(launcher_crash_unless(kDefaultWrapSizeWorks, s.stack()), Rule::conflicting_wrap,
           policy->key, policy->value.span(),
           concat(name_launchers(refusing), " crashes on wrapping by size without a size"))
      .with_related(s.config().command->span, "the launch")
      .with_help("set `fsdp_min_num_params`");
}

}  // namespace

void check_launcher_flags(const Subject& subject, Findings& findings) {
  if (!subject.config().command) return;
  const LauncherCall& call = subject.config().command->launcher;
  if (call.program == Launcher::unknown) return;
  for (const Flag& flag : call.flags) check_flag(flag, call.program, subject.stack(), findings);
  if (call.program == Launcher::deepspeed) {
    const Flag* include = given_flag(call, "include");
    const Flag* exclude = given_flag(call, "exclude");
    two_at_once(include, exclude, findings);
    for (const std::string_view count : {"num_gpus", "num_nodes"})
      two_at_once(include ? include : exclude, given_flag(call, count), findings);
  }
  if (!subject.launch()) return;
  two_modes(call, findings);
  for (const auto rule : {values_from_flags, no_size_to_wrap_by})
    rule(subject, *subject.launch(), findings);
}

}  // namespace trainargs
