// The groups of GRPO and RLOO, against the number of processes.
#include <algorithm>

#include "base/text.h"
#include "catalog/launch_tables.h"
#include "model/launch/batch_size.h"
#include "model/launch/generation_groups.h"
#include "model/launch/processes.h"
#include "project/configs/spelling.h"
#include "rules/launch/launch_rules.h"

namespace trainargs {
namespace {

/// 0 for anything but a count.
std::int64_t count_or_zero(const Value& value) { return as_count(&value).value_or(0); }

bool is_redeclared(const Config& config, std::string_view name) {
  return config.own_class && config.own_class->declared.contains(name);
}

GenerationCounts counts_under(const Subject& s, std::int64_t processes, Release version) {
  const auto own = [&](std::string_view name) -> std::int64_t {
    const ClassField* row = row_of(s.recognized()->subclass.info(), name, version);
    const Value* written = s.config().root.find(name);
    if (!row || (!written && row->default_json.empty())) return 0;
    return count_or_zero(written ? *written : parse_constant(row->default_json));
  };
  // The reading leaves open what any version of the class gives another default.
  const auto inherited = [&](Field field) {
    if (s.knows(field) || s.written(field) || is_redeclared(s.config(), name_of(field)))
      return count_or_zero(s[field]);
    const std::int64_t changed = own(name_of(field));
    return changed > 0 ? changed : count_or_zero(*default_settings(s.release())[field]);
  };
  const Value& strategy = s[Field::eval_strategy];
  const bool evaluates = strategy.string() && strategy.text() != "no";
  return {.processes = count_or_zero(processes),
          .per_device_batch = inherited(Field::per_device_train_batch_size),
          .accumulation_steps = inherited(Field::gradient_accumulation_steps),
          .num_generations = own("num_generations"),
          .generation_batch_size = own("generation_batch_size"),
          .steps_per_generation = own("steps_per_generation"),
          .per_device_eval_batch = evaluates ? inherited(Field::per_device_eval_batch_size) : 0,
          .num_generations_eval = own("num_generations_eval")};
}

bool has_unknown_setting(const Config& config) {
  for (const std::string_view name :
       {"num_generations", "generation_batch_size", "steps_per_generation"}) {
    if (is_redeclared(config, name) && !config.root.find(name)) return true;
  }
  return config.is_partial || std::ranges::any_of(config.entries(), [](const Entry& entry) {
           return contains(entry.key, "generation") && is_unknown(entry.value);
         });
}

/// A config with a field that the newest version has lost is for an older one, which may be so old
/// that its batch counts prompts.
bool may_predate_groups(const Subject& s, ReleaseSet possible) {
  ReleaseSet taking = possible;
  for (const Entry& entry : s.config().entries()) {
    const ReleaseSet declaring = versions_declaring(s.recognized()->subclass.info(), entry.key);
    if (!declaring.empty() && !entry.key.field()) taking = taking & declaring;
  }
  return !taking.contains(possible.last()) && !(taking - kGroupsAreChecked).empty();
}

}  // namespace

void check_generation_groups(const Subject& subject, Findings& findings) {
  const Recognized* found = subject.recognized();
  if (!found || found->subclass.info().library != Library::trl ||
      !among({"GRPOConfig", "RLOOConfig"}, found->subclass.info().name) ||
      has_unknown_setting(subject.config())) {
    return;
  }
  const Entry* group = find_entry(subject.config().entries(), "num_generations");
  const std::optional<CommandLine>& command = subject.config().command;
  const bool is_plain = command && command->launcher.is_plain_python();
  const std::optional<ProcessCount> processes =
      is_plain ? ProcessCount{1, command->span} : launched_processes(subject.config());
  const ReleaseSet possible = subject.stack().possible(Library::trl);
  const ReleaseSet versions = possible & kGroupsAreChecked;
  if (!processes || versions.empty() || !(group || found->is_certain)) return;
  const auto misfit_in = [&](Release version) {
    return group_misfit(counts_under(subject, processes->count, version), version);
  };
  const std::optional<GroupMisfit> misfit = misfit_in(versions.last());
  if (!misfit) return;
  ReleaseSet refusing;
  for (const Release version : versions) {
    if (misfit_in(version)) refusing = refusing | ReleaseSet::of(version);
  }
  const Prediction crash =
      kCrash.on(Library::trl, refusing, may_predate_groups(subject, possible) ? possible : versions)
          .resting_on(RunLink::group_trainer)
          .doubted_if(is_plain, "the script may start more processes itself");
  const Entry* blamed = find_entry(subject.config().entries(), misfit->key);
  findings
      .add(crash, Rule::generation_groups, misfit->key,
           blamed ? blamed->value.span() : processes->span, misfit->message)
      .with_related(blamed ? processes->span : Span(), "the number of processes")
      .with_help(concat("change `", misfit->key, "`, the batch size or the number of processes"));
}

}  // namespace trainargs
