// The number of processes, against what the launcher needs and the GPUs that it sees.
#include "base/text.h"
#include "catalog/launch_tables.h"
#include "model/launch/processes.h"
#include "rules/launch/launch_rules.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

void too_few_for_multi_gpu(const Subject& s, const AccelerateLaunch& launch, Findings& findings) {
  const LauncherCall& call = s.config().command->launcher;
  const Flag* multi = given_flag(call, "multi_gpu");
  const Value* count = launch.root.find("num_processes");
  if (multi && given_flag(call, "num_processes") && count && count->integer() &&
      *count->integer() < 2)
    findings.add(kCrash, Rule::invalid_launcher_flag, "multi_gpu", multi->name_span,
                 "`--multi_gpu` needs at least 2 processes");
}

void no_process_count(const Subject& s, const AccelerateLaunch& launch, Findings& findings) {
  const auto has_count = [](const Value& root) {
    const Value* count = root.find("num_processes");
    return count && *count != Value(-1);
  };
  const LinkedFile* file = s.config().linked(Link::launch_config);
  const Value* mode = file ? file->root.find("distributed_type") : nullptr;
  if (!mode || !mode->string() || has_count(file->root) || file->root.find("ec2_instance_type"))
    return;
  const bool is_missing = !file->root.find("num_processes");
  const bool flag_suffices =
      !is_missing || !(s.stack().possible(Library::accelerate) & kFlagMayGiveProcessCount).empty();
  const bool is_given =
      has_count(launch.root) || launch.is_partial || (is_missing && mode->text() == "NO");
  if (is_given && flag_suffices) return;
  findings
      .add(kCrash, Rule::invalid_launch_config, "num_processes",
           s.config().command->launch_config->span,
           is_given ? "this Accelerate needs `num_processes` in the launch config itself"
                    : "neither the launch config nor a flag gives `num_processes`")
      .with_related(mode->span(), "the launch config");
}

/// Accelerate sets CUDA_VISIBLE_DEVICES anew from `gpu_ids`, and `deepspeed` from its own flags.
std::optional<StatedCount> gpus_of_launch(const Subject& s) {
  const LauncherCall& call = s.config().command->launcher;
  const Value* ids = s.launch() ? s.launch()->root.find("gpu_ids") : nullptr;
  if (call.program == Launcher::deepspeed || (s.launch() && s.launch()->is_partial))
    return std::nullopt;
  if (!ids || ids->text() == "all") return call.gpus;
  const std::size_t listed = split(ids->text(), ",").size();
  return listed > 1 ? std::optional(StatedCount{static_cast<std::int64_t>(listed), ids->span()})
                    : std::nullopt;
}

bool is_on_one_machine(const Subject& s) {
  const Flag* nodes = given_flag(s.config().command->launcher, "nnodes");
  const Value* machines = s.launch() ? s.launch()->root.find("num_machines") : nullptr;
  return (!nodes || (!nodes->words.empty() && nodes->words[0].text == "1")) &&
         (!machines || *machines == Value(1));
}

void more_processes_than_gpus(const Subject& s, Findings& findings) {
  const std::optional<StatedCount> gpus = gpus_of_launch(s);
  const std::optional<ProcessCount> processes =
      gpus ? launched_processes(s.config()) : std::nullopt;
  if (!processes || processes->count <= gpus->count || !is_on_one_machine(s) ||
      s.is_on(Field::use_cpu))
    return;
  findings
      .add(kCrash.doubted("they may be meant for other devices"), Rule::invalid_launcher_flag,
           "num_processes", processes->span,
           concat(std::to_string(processes->count), " processes need a GPU each, and they see ",
                  std::to_string(gpus->count)))
      .with_related(gpus->span, "the GPUs");
}

}  // namespace

void check_process_count(const Subject& subject, Findings& findings) {
  if (!subject.config().command) return;
  more_processes_than_gpus(subject, findings);
  if (!subject.launch()) return;
  too_few_for_multi_gpu(subject, *subject.launch(), findings);
  no_process_count(subject, *subject.launch(), findings);
  if (subject.config().linked(Link::launch_config) && !subject.launch()->is_partial)
    check_launch_numbers(subject.launch()->root, findings);
}

}  // namespace trainargs
