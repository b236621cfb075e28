// The launcher's flags and its config's values.
#include "../support/checking.h"

namespace trainargs {
namespace {

std::string launched_by(std::string_view launcher, std::string_view options = "") {
  return findings_of(
      "run.sh", concat(launcher, " fit.py --output_dir o --save_strategy no --seed x\n"), options);
}

constexpr std::string_view kSeed = "error invalid-flag seed";

std::string refused(std::string_view flag) {
  return concat("error invalid-launcher-flag ", flag, "; ", kSeed);
}

TEST_CASE("a launcher's options, short ones too, do not hide the script's flags") {
  for (const std::string_view launcher :
       {"torchrun -r 2 --nproc-per-node 4", "torchrun -t2 --standalone",
        "torchrun --nproc=2 --nnode 1", "accelerate launch -t 1 --debug -q",
        "accelerate-launch --num-processes 2", "deepspeed -i localhost:0,1 -H hosts",
        "deepspeed --no_local_rank", "python -W ignore -X dev -u",
        "python3 -m torch.distributed.launch --use_env --nproc_per_node=2",
        "conda run -n deepspeed python", "torchrun $FLAGS --master_port $PORT",
        "$LAUNCHER -r 3 --anything 1", "torchrun --master_port <PORT>",
        "torchrun --node_rank '$RANK'"}) {
    CAPTURE(launcher);
    CHECK(launched_by(launcher) == kSeed);
  }
}

TEST_CASE("a flag at which the launcher stops is an error") {
  CHECK(launched_by("torchrun --num_gpus 2") == refused("num_gpus"));
  CHECK(launched_by("torchrun --nproc_per_nodes 2") == refused("nproc_per_nodes"));
  CHECK(launched_by("torchrun --nproc_per_node four") == refused("nproc_per_node"));
  CHECK(launched_by("torchrun --nnodes 1-4") == refused("nnodes"));
  CHECK(launched_by("torchrun --master_port high") == refused("master_port"));
  CHECK(launched_by("torchrun --start_method thread") == refused("start_method"));
  CHECK(launched_by("torchrun --standalone=1") == refused("standalone"));
  CHECK(launched_by("torchrun --nnodes --standalone") == refused("nnodes"));
  CHECK(launched_by("deepspeed --num-gpus 2") == refused("num_gpus"));
  CHECK(launched_by("deepspeed --learning_rate 1e-4") == refused("learning_rate"));
  CHECK(launched_by("deepspeed --include localhost:0 --num_gpus 1") == refused("num_gpus"));
  CHECK(launched_by("accelerate launch --multi_gpu --use_fsdp") == refused("use_fsdp"));
  CHECK(launched_by("accelerate launch --multi_gpu --num_processes 1") == refused("multi_gpu"));
  CHECK(launched_by("accelerate launch --mixed_precision half") == refused("mixed_precision"));
  CHECK(launched_by("torchrun --of_next_year 1") ==
        concat("warning invalid-launcher-flag of_next_year; ", kSeed));
}

TEST_CASE("Accelerate's flags are held against its version") {
  constexpr std::string_view kCommand = "accelerate launch --use_fsdp --fsdp_version 2";
  CHECK(launched_by(kCommand, "--to 4.49,accelerate=1.4") == refused("fsdp_version"));
  CHECK(launched_by(kCommand, "--to 4.51,accelerate=1.6") == kSeed);
  CHECK(launched_by("accelerate launch --num-processes 2", "--to 4.36,accelerate=0.25") ==
        refused("num_processes"));
  CHECK(launched_by("accelerate launch --num_proc 2", "--to 4.49") == refused("num_proc"));
}

TEST_CASE("a launch config's values are checked as Accelerate checks them") {
  expect_in_file(
      "launch.yaml",
      {{"", "distributed_type: multi_gpu\n", "error invalid-choice distributed_type"},
       {"", "distributed_type: MULTI_GPU\nmixed_precision: float16\n",
        "error invalid-choice mixed_precision"},
       {"", "distributed_type: MULTI_GPU\nmixed_precision: BF16\ngpu_ids: 0,1\n", ""},
       {"", "distributed_type: MULTI_GPU\ngpu_ids: [0, 1]\n", "error wrong-type gpu_ids"},
       {"", "distributed_type: MULTI_GPU\nnum_machines: '2'\n", "error wrong-type num_machines"},
       {"", "distributed_type: MULTI_GPU\nnum_processes: four\n", "error wrong-type num_processes"},
       {"", "distributed_type: MULTI_GPU\nnum_machines: $NODES\n", ""},
       {"", "distributed_type: FSDP\ndynamo_config: {dynamo_backend: inducter}\n",
        "error invalid-choice dynamo_backend"},
       {"", "distributed_type: TPU\n", "warning invalid-choice distributed_type"},
       {"4.36,accelerate=0.25", "distributed_type: TPU\n", ""},
       {"5.17,accelerate=1.13", "distributed_type: MULTI_CPU\nipex_config: {}\n",
        "error invalid-launch-config ipex_config"}});
  CHECK(fixed("launch.yaml", "distributed_type: \"NO\"\ngpu_ids: 3\n") ==
        "distributed_type: \"NO\"\ngpu_ids: \"3\"\n");
}

TEST_CASE("an old Accelerate knows neither FSDP2 nor every spelling of a strategy") {
  constexpr std::string_view kSecond =
      "distributed_type: FSDP\nfsdp_config: {fsdp_version: 2, fsdp_use_orig_params: true}\n";
  constexpr std::string_view kNamed =
      "distributed_type: FSDP\nfsdp_config: {fsdp_sharding_strategy: NO_SHARD}\n";
  constexpr std::string_view kLower =
      "distributed_type: FSDP\nfsdp_config: {fsdp_sharding_strategy: no_shard}\n";
  constexpr std::string_view kCrash = "error invalid-choice fsdp_config.fsdp_sharding_strategy";
  expect_in_file(
      "launch.yaml",
      {{"4.49,accelerate=1.5", kSecond, "warning ignored-key fsdp_config.fsdp_version"},
       {"4.51,accelerate=1.6", kSecond, "warning ignored-key fsdp_config.fsdp_use_orig_params"},
       {"4.36,accelerate=0.25", kNamed, kCrash},
       {"4.36,accelerate=0.26", kNamed, ""},
       {"4.41,accelerate=0.33", kLower, kCrash},
       {"", kLower, ""}});
}

TEST_CASE("a launch needs a number of processes, and several GPUs for several") {
  const Sandbox box;
  const auto findings_with = [&](std::string_view config, std::string_view flags) {
    box.write("launch.yaml", config);
    box.write("run.sh", concat("accelerate launch --config_file launch.yaml ", flags,
                               " fit.py --seed 1 --save_strategy no\n"));
    return findings_in(box, "run.sh");
  };
  CHECK(findings_with("distributed_type: FSDP\n", "") ==
        "error invalid-launch-config num_processes");
  CHECK(findings_with("distributed_type: FSDP\n", "--num_processes $N").empty());
  CHECK(findings_with("distributed_type: FSDP\nnum_processes: -1\n", "") ==
        "error invalid-launch-config num_processes");
  constexpr std::string_view kIdleBlock =
      "distributed_type: MULTI_GPU\nnum_processes: 2\nfsdp_config: {fsdp_sync_module_states: "
      "false}\n";
  CHECK(findings_with(kIdleBlock, "") == "warning fsdp-not-enabled fsdp_config");
  CHECK(findings_with(kIdleBlock, "--use_fsdp") ==
        "error unsynced-loading fsdp_config.fsdp_sync_module_states");
  constexpr std::string_view kOneGpu =
      "distributed_type: MULTI_GPU\nnum_processes: 2\ngpu_ids: '1'\n";
  CHECK(findings_with(kOneGpu, "") == "error invalid-launch-config gpu_ids");
  CHECK(findings_with(kOneGpu, "--gpu_ids 0,1").empty());
}

TEST_CASE("each process needs a GPU of its own") {
  const std::string too_many = concat("warning invalid-launcher-flag num_processes; ", kSeed);
  CHECK(launched_by("export CUDA_VISIBLE_DEVICES=4,5\ntorchrun --nproc_per_node 3") == too_many);
  CHECK(launched_by("accelerate launch --gpu_ids 0,1 --num_processes 3") == too_many);
  CHECK(launched_by("CUDA_VISIBLE_DEVICES=4,5 torchrun --nproc_per_node 2 --nnodes 2") == kSeed);
  CHECK(launched_by("CUDA_VISIBLE_DEVICES=0 deepspeed --num_gpus 2") == kSeed);
}

TEST_CASE("a faulty line break is named as the cause") {
  CHECK(launched_by("torchrun --standalone \\ \n") == concat("error invalid-flag; ", kSeed));
  constexpr std::string_view kStart = "python fit.py --seed 1 --save_strategy no";
  CHECK(findings_of("a.sh", concat(kStart, " \\ \n --bf16 \\\t\n --tf32 1\n")) ==
        "error invalid-flag; error invalid-flag");
  CHECK(findings_of("a.sh", concat(kStart, "\n --bf16\n")) == "warning invalid-flag");
  CHECK(findings_of("a.sh", concat(kStart, " \\\n # --fp16 \\\n --bf16\n")) ==
        "error invalid-flag");
  CHECK(findings_of("a.sh", concat(kStart, " \\\r\n --bf16\necho --done\n")).empty());
}

TEST_CASE("the config of a hand-written loop is passed over in a folder") {
  const Sandbox box;
  vouch_for_recipes(box);
  constexpr std::string_view kShared =
      "warmup_ratio: 0.1\nseed: 1\nweight_decay: 0.1\nlr: 0.1\nheads: 2\nlayers: 3\nwidth: 4\n";
  box.write("loop.yaml", kShared);
  CHECK(findings_in(box, "--to latest").empty());
  box.write("loop.yaml", concat(kShared, "save_strategy: epoch\nrank: 8\n"));
  CHECK(findings_in(box, "--to latest") == "error removed-key warmup_ratio");
}

TEST_CASE("migrate names the launcher's flags that shape the run") {
  const Sandbox box;
  box.write("run.sh",
            "accelerate launch --num_processes 4 --use_fsdp --fsdp_offload_params true fit.py "
            "--seed 1 --save_strategy no\n");
  const Outcome outcome = box.run("migrate run.sh -o -");
  CHECK(contains(outcome.err, "are not in the output: --use_fsdp --fsdp_offload_params true\n"));
}

TEST_CASE("axolotl's schema is narrower than the Trainer") {
  expect_in_file(
      "a.yml",
      {{"", "base_model: m\nfsdp_config: {auto_wrap_policy: NO_WRAP}\n",
        "error invalid-choice fsdp_config.auto_wrap_policy"},
       {"", "base_model: m\nfsdp_config: {reshard_after_forward: FULL_SHARD}\n",
        "error wrong-type fsdp_config.reshard_after_forward"},
       {"", "base_model: m\nfsdp_config: {auto_wrap_policy: SIZE_BASED_WRAP}\n",
        "error conflicting-wrap fsdp_config.auto_wrap_policy"},
       {"", "base_model: m\nfsdp_config: {auto_wrap_policy: SIZE_BASED_WRAP, min_num_params: 9}\n",
        ""}});
}

TEST_CASE("axolotl has the defaults of the Trainer that it hands its block to") {
  const Sandbox box;
  box.write(
      "a.yml",
      "base_model: m\nfsdp_version: 2\nfsdp_config: {transformer_layer_cls_to_wrap: Block}\n");
  CHECK(*json(box.run("migrate a.yml -o - --to 5.17").out).find("fsdp_config") ==
        json(R"({"transformer_layer_cls_to_wrap": ["Block"]})"));
}

}  // namespace
}  // namespace trainargs
