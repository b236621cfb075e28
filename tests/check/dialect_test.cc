// Which files are ours.
#include "checking.h"

namespace trainargs {

TEST_CASE("files that are not ours pass in silence, and are never edited") {
  constexpr std::string_view kVerl = "actor:\n  fsdp_config:\n    fsdp_size: -1\n";
  const Sandbox box;
  box.write("verl.yaml", kVerl);
  box.write("zero.json",
            R"({"bf16": {"enabled": true}, "fp16": {}, "gradient_accumulation_steps": 1})");
  box.write("pods.yaml", "kind: Pod\n---\nkind: Job\n");
  box.write("chart.yaml", "a: {{ b }}: c\n");
  box.write("empty.sh", "");
  box.write("unclosed.sh", "echo \"oh\n");
  box.write("loop.sh", "python loop.py --learning_rate fast --num_train_epochs 1 --seed 1\n");
  CHECK(findings_in(box, "--fix --unsafe-fixes .").empty());
  CHECK(box.read("verl.yaml") == kVerl);
}

TEST_CASE("a broken file is reported if its lines show that it is ours") {
  const Sandbox box;
  box.write("a.yaml", "bf16: true\nseed: 1\nlearning_rate: a: b\n");
  box.write("b.sh",
            "python train.py \\\n  --save_strategy \"no \\\n  --per_device_train_batch_size 1\n");
  CHECK(findings_in(box, ".") == "error syntax-error; error syntax-error");
}

TEST_CASE("a launch config without its marks keeps its prefixes") {
  constexpr std::string_view kText =
      "machine_rank: 0\nnum_machines: 1\nfsdp_config:\n  fsdp_offload_params: true\n";
  CHECK(findings_of("launch.yaml", kText) == "error invalid-launch-config distributed_type");
  CHECK(fixed("launch.yaml", kText, "--unsafe-fixes") == kText);
}

}  // namespace trainargs
