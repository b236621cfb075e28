#include "model/launch/processes.h"

#include <algorithm>

#include "base/text.h"
#include "model/launch/launcher.h"
#include "syntax/numbers.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

using Count = std::optional<ProcessCount>;

Count count_from(const Value& value, const Span& span) {
  constexpr std::int64_t kMostProcesses = 1'000'000;
  const std::optional<Value> number = value.string() ? parse_integer(value.text()) : value;
  if (!number || !number->integer() || *number->integer() < 1 ||
      *number->integer() > kMostProcesses)
    return std::nullopt;
  return ProcessCount{*number->integer(), span};
}

Count count_from(const Flag& flag) {
  return flag.words.empty() ? std::nullopt : count_from(flag.words[0].text, flag.words[0].span);
}

Count all_gpus(const LauncherCall& call) {
  return call.gpus ? Count({call.gpus->count, call.gpus->span}) : std::nullopt;
}

Count on_each_machine(Count processes, const Flag* machines) {
  if (!processes || !machines) return processes;
  const Count factor = count_from(*machines);
  return factor ? Count({processes->count * factor->count, processes->span}) : std::nullopt;
}

Count of_torchrun(const CommandLine& command) {
  const LauncherCall& call = command.launcher;
  const Flag* each = given_flag(call, "nproc_per_node");
  const Flag* machines = given_flag(call, "nnodes");
  if (call.hides_flags && !(each && machines)) return std::nullopt;
  if (!each) return on_each_machine(ProcessCount{1, command.span}, machines);
  const bool takes_all = !each->words.empty() && among({"gpu", "auto"}, each->words[0].text);
  return on_each_machine(takes_all ? all_gpus(call) : count_from(*each), machines);
}

/// "one:0,1@two:2,3". A host without a list lends all of its GPUs.
Count included_slots(const Flag& include) {
  if (include.words.empty() || !include.words[0].is_known()) return std::nullopt;
  std::size_t slots = 0;
  for (const std::string_view host : split(include.words[0].text, "@")) {
    const std::vector<std::string_view> listed = split(last_part(host, ':'), ",");
    if (!contains(host, ":") || !std::ranges::all_of(listed, all_digits)) return std::nullopt;
    slots += listed.size();
  }
  return count_from(static_cast<std::int64_t>(slots), include.words[0].span);
}

Count of_deepspeed(const LauncherCall& call) {
  if (call.hides_flags || given_flag(call, "exclude")) return std::nullopt;
  if (const Flag* include = given_flag(call, "include")) return included_slots(*include);
  const Flag* machines = given_flag(call, "num_nodes");
  const Flag* each = given_flag(call, "num_gpus");
  if (!each) each = given_flag(call, "num_accelerators");
  if (given_flag(call, "hostfile") && !(machines && each)) return std::nullopt;
  return on_each_machine(each ? count_from(*each) : all_gpus(call), machines);
}

Count of_launch_config(const Value& root) {
  const Value* mode = root.find("distributed_type");
  if (mode && (mode->text() == "NO" || *mode == Value(false)))
    return ProcessCount{1, mode->span(), false};
  const bool counts_elsewhere =
      mode && (mode->unknown() || among({"MULTI_CPU", "XLA", "TPU"}, mode->text()));
  const Value* total = root.find("num_processes");
  if (!total || counts_elsewhere || root.find_path("deepspeed_config.deepspeed_hostfile"))
    return std::nullopt;
  Count processes = count_from(*total, total->span());
  if (processes && !mode && processes->count == 1) processes->is_distributed = false;
  const Value* machines = root.find("num_machines");
  if (!processes || !machines) return processes;
  // Each machine starts as many as the others.
  const Count divisor = count_from(*machines, {});
  if (!divisor) return std::nullopt;
  processes->count -= processes->count % divisor->count;
  return processes->count > 0 ? processes : std::nullopt;
}

}  // namespace

std::optional<ProcessCount> launched_processes(const Config& config) {
  if (config.dialect == Dialect::accelerate) return of_launch_config(config.root);
  if (!config.command) return std::nullopt;
  const LauncherCall& call = config.command->launcher;
  if (call.program == Launcher::torchrun) return of_torchrun(*config.command);
  if (call.program == Launcher::deepspeed) return of_deepspeed(call);
  const std::optional<AccelerateLaunch> launch = accelerate_launch(config);
  if (!launch || call.hides_flags) return std::nullopt;
  // A launch config that was not read may well name a mode.
  Count processes = of_launch_config(launch->root);
  if (processes && launch->is_partial && !launch->mode()) processes->is_distributed = true;
  return processes;
}

}  // namespace trainargs
