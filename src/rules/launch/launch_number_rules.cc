// The numbers of a launch config, against each other.
#include "base/text.h"
#include "rules/launch/launch_rules.h"

namespace trainargs {
namespace {

std::optional<std::int64_t> count_in(const Value& root, std::string_view key) {
  const Value* value = root.find(key);
  return value && value->integer() ? std::optional(*value->integer()) : std::nullopt;
}

void one_gpu_for_several(const Value& root, const Prediction& what, Findings& findings) {
  const Value* mode = root.find("distributed_type");
  const Value* ids = root.find("gpu_ids");
  const Value* machines = root.find("num_machines");
  if (!mode || mode->text() != "MULTI_GPU" || !ids || ids->text().empty() ||
      !all_digits(ids->text()) || (machines && *machines != Value(1))) {
    return;
  }
  findings
      .add(what, Rule::invalid_launch_config, "gpu_ids", ids->span(),
           "`accelerate launch` refuses a single GPU for a multi-GPU launch")
      .with_related(mode->span(), "what asks for several");
}

void processes_on_machines(const Value& root, const Prediction& what, Findings& findings) {
  const std::optional<std::int64_t> processes = count_in(root, "num_processes");
  const std::optional<std::int64_t> machines = count_in(root, "num_machines");
  if (!processes || !machines || *processes < 1 || *machines < 2 || *processes % *machines == 0 ||
      root.find_path("deepspeed_config.deepspeed_hostfile")) {
    return;
  }
  findings
      .add(*processes < *machines ? what : kAdvice, Rule::invalid_launch_config, "num_processes",
           root.find("num_processes")->span(),
           concat("`num_processes` is the total, so each of ", std::to_string(*machines),
                  " machines starts ", std::to_string(*processes / *machines)))
      .with_related(root.find("num_machines")->span(), "the machines")
      .with_help("give the machines times the GPUs of each");
}

void rank_beyond_machines(const Value& root, const Prediction& what, Findings& findings) {
  const std::optional<std::int64_t> rank = count_in(root, "machine_rank");
  const std::optional<std::int64_t> machines = count_in(root, "num_machines");
  const Value* meeting = root.find("rdzv_backend");
  // Any other way to meet hands out the ranks itself.
  if (!rank || !machines || *machines < 2 || *rank < *machines ||
      (meeting && meeting->text() != "static")) {
    return;
  }
  findings
      .add(what, Rule::invalid_launch_config, "machine_rank", root.find("machine_rank")->span(),
           concat("the ranks of ", std::to_string(*machines), " machines end at ",
                  std::to_string(*machines - 1)))
      .with_help("they count from 0");
}

}  // namespace

void check_launch_numbers(const Value& root, Findings& findings) {
  for (const auto rule : {one_gpu_for_several, processes_on_machines, rank_beyond_machines})
    rule(root, kCrash.resting_on(RunLink::launcher_flags), findings);
}

}  // namespace trainargs
