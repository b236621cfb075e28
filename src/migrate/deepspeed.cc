// A snapshot has only the path of its DeepSpeed config in `deepspeed`, and that is usually gone.
#include <cmath>

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/draft.h"

namespace trainargs {
namespace {

constexpr std::string_view kParent = "deepspeed";

/// The Trainer computes these from the number of devices, and refuses any other value.
constexpr std::array<std::string_view, 3> kFilledIn{
    "train_batch_size", "scheduler.params.total_num_steps", "scheduler.params.warmup_num_steps"};

void report_launcher(Draft& draft) {
  const std::string& type = draft.result.machine.distributed_type;
  const Value* plugin = draft.config.root.find("deepspeed_plugin");
  const bool deepspeed =
      (type == "DEEPSPEED" || (plugin && !plugin->is_null())) && !draft[Field::deepspeed].truthy();
  if (!deepspeed && (type != "FSDP" || draft[Field::fsdp].truthy())) return;
  draft.findings
      .warning(Rule::launcher_setting, deepspeed ? "deepspeed" : "fsdp", {},
               concat("the run used ", deepspeed ? "DeepSpeed" : "FSDP",
                      ", which came from the launcher: no argument holds its settings"))
      .with_help(
          deepspeed
              ? "launch with the same Accelerate config"
              : "launch with the same Accelerate config, or merge it in with `--fsdp-config`");
}

}  // namespace

void align_deepspeed_batch_size(Draft& draft) {
  constexpr std::string_view kSize = "train_micro_batch_size_per_gpu";
  constexpr Field kField = Field::per_device_train_batch_size;
  if (!draft[Field::deepspeed].truthy() ||
      draft.slots[Field::per_gpu_train_batch_size].moved_to != kField) {
    return;
  }
  draft.findings.warning(
      Rule::replaced_value, kParent, draft.span(Field::deepspeed),
      concat("DeepSpeed was never told of `per_gpu_train_batch_size`; its `", kSize,
             "` now follows the real batch size, ", brief(draft[kField])));
  const Value* size = draft[Field::deepspeed].find(kSize);
  if (!size || !size->number() || *size == draft[kField]) return;
  Value config = draft[Field::deepspeed];
  set_path(config, kSize, "auto");
  draft.set(Field::deepspeed, std::move(config));
}

void inline_deepspeed(Draft& draft) {
  if (!draft.is_snapshot()) return;
  if (!draft.config.linked(Link::fsdp_config)) report_launcher(draft);
  const Value* stored = draft.config.root.find_path("hf_deepspeed_config.config");
  if (!draft[Field::deepspeed].string() || draft.slots[Field::deepspeed].fixed || !stored ||
      !stored->mapping() || holds_unknown(*stored)) {
    return;
  }
  Value config = *stored;
  const Value* automatic = draft.result.pool.keep("auto");
  for (const std::string_view path : kFilledIn) {
    const Value* filled = stored->find_path(path);
    if (!filled || !filled->number()) continue;
    set_path(config, path, *automatic);
    draft.record({kParent, path, Action::converted, filled, automatic});
  }
  if (const Value* interval = stored->find("steps_per_print");
      interval && std::isinf(interval->number().value_or(0))) {
    erase_member(*config.mapping(), "steps_per_print");
    draft.record({kParent, "steps_per_print", Action::runtime, interval});
  }
  draft.set(Field::deepspeed, std::move(config));
}

}  // namespace trainargs
