#include "model/machine.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/tables.h"

namespace trainargs {
namespace {

std::optional<std::int64_t> count_at(const Value& root, std::string_view path) {
  constexpr std::int64_t kLargest = 1'000'000;
  const Value* value = root.find_path(path);
  if (!value || !value->integer() || *value->integer() > kLargest || *value->integer() < -1) {
    return std::nullopt;
  }
  return *value->integer();
}

}  // namespace

Machine machine_of(const Config& config) {
  const Value& snapshot = config.root;
  Machine machine;
  if (const Value* type = snapshot.find_path("distributed_state.distributed_type")) {
    machine.distributed_type = type->text();
  }
  const std::optional<std::int64_t> processes =
      config.origin ? config.origin->devices
                    : count_at(snapshot, "distributed_state.num_processes");
  const std::optional<std::int64_t> gpus = count_at(snapshot, "_n_gpu");
  if (processes > 1 || config.origin) {
    machine.devices = processes;
  } else if (gpus && (processes || gpus > 1 || count_at(snapshot, "local_rank") == -1)) {
    machine.devices = std::max<std::int64_t>(*gpus, 1);
  }
  return machine;
}

bool is_machine_state(std::string_view key, const Config& config) {
  if (!config.is_snapshot && config.dialect != Dialect::plain) return key == "_n_gpu";
  // Only 5.x stores it, and always with fsdp_plugin_args; elsewhere it is a user's own argument.
  if (key == "mixed_precision") return config.root.find("fsdp_plugin_args") != nullptr;
  if (among(kMachineState, key)) return true;
  if (config.dialect == Dialect::plain) return among(kScriptMachineState, key);
  return config.class_name.empty() && among(kDumpMachineState, key);
}

}  // namespace trainargs
