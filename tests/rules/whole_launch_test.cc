// Findings between the launcher, the arguments, the recipe and the model.
#include <algorithm>

#include "../support/checking.h"

namespace trainargs {
namespace {

/// A project whose launch.yaml turns FSDP on.
struct FsdpProject : Sandbox {
  explicit FsdpProject(std::string_view block) {
    write("launch.yaml",
          concat("distributed_type: FSDP\nnum_processes: 4\nfsdp_config: {", block, "}\n"));
  }

  [[nodiscard]] std::string findings(std::string_view stack, std::string_view launcher,
                                     std::string_view arguments) const {
    write("run.sh", concat("accelerate launch --config_file launch.yaml ", launcher,
                           " fit.py --output_dir o --save_strategy no ", arguments, "\n"));
    return findings_in(*this, concat("run.sh --ignore deprecated-key --to ", stack));
  }
};

constexpr std::string_view kModelOnly = "error save-only-model save_only_model";

TEST_CASE("the state dict that the run ends with decides on save_only_model") {
  const FsdpProject sharded("fsdp_state_dict_type: SHARDED_STATE_DICT");
  constexpr std::string_view kFull = "--fsdp_state_dict_type FULL_STATE_DICT";
  CHECK(sharded.findings("5.17", "", "--save_only_model") == kModelOnly);
  CHECK(sharded.findings("5.17", kFull, "--save_only_model").empty());
  CHECK(sharded.findings("4.51,accelerate=1.4", kFull, "--save_only_model") ==
        concat("warning overridden-setting fsdp_state_dict_type; ", kModelOnly));
  CHECK(sharded.findings("5.17", "", "--save_only_model --fsdp") ==
        "warning overridden-setting fsdp");
  CHECK(sharded.findings("4.57", "", "--save_only_model --fsdp full_shard") == kModelOnly);
  const FsdpProject second("fsdp_version: 2");
  CHECK(second.findings("5.17", "", "--save_only_model") == kModelOnly);
  CHECK(second.findings("5.17", "$MORE", "--save_only_model").empty());
  CHECK(FsdpProject("fsdp_version: 1").findings("5.17", "", "--save_only_model").empty());
}

TEST_CASE("without --fsdp, only an older Trainer reads anything of --fsdp_config") {
  const FsdpProject project("fsdp_version: 2");
  project.write("own.json", R"({"activation_checkpointing": true})");
  constexpr std::string_view kLaunchFlags = "--gradient_checkpointing --fsdp_config own.json";
  CHECK(project.findings("5.17", "", kLaunchFlags) == "warning fsdp-not-enabled fsdp_config");
  CHECK(project.findings("4.57", "", kLaunchFlags) ==
        "error double-checkpointing gradient_checkpointing");
}

TEST_CASE("the Trainer's FSDP defaults win over the launch config, but not its strategy from 5.4") {
  const FsdpProject project("fsdp_cpu_ram_efficient_loading: true");
  CHECK(project.findings("4.36", "", "--fsdp full_shard").empty());
  CHECK(project.findings("4.49", "", "--fsdp full_shard") == "warning overridden-setting fsdp");
  const FsdpProject plain("fsdp_offload_params: false");
  CHECK(plain.findings("5.3", "", "--fsdp shard_grad_op").empty());
  CHECK(plain.findings("5.5", "", "--fsdp shard_grad_op") == "warning overridden-setting fsdp");
}

TEST_CASE("the Trainer's precision and accumulation win over the launcher's") {
  const FsdpProject project("fsdp_version: 2");
  CHECK(project.findings("5.17", "--mixed_precision bf16", "--fp16") ==
        "warning overridden-setting fp16");
  CHECK(project.findings("5.17", "--mixed_precision bf16", "--bf16").empty());
  CHECK(project.findings("5.17", "--gradient_accumulation_steps 4", "") ==
        "warning overridden-setting gradient_accumulation_steps");
}

TEST_CASE("a mode flag replaces the launch config's mode") {
  CHECK(FsdpProject("fsdp_version: 2").findings("5.17", "--multi_gpu", "--save_only_model") ==
        "warning overridden-setting distributed_type");
}

TEST_CASE("an old Trainer takes no sharding from the launcher") {
  const FsdpProject project("fsdp_offload_params: true");
  CHECK(project.findings("4.28", "", "") == "warning overridden-setting distributed_type");
  CHECK(project.findings("4.33", "", "").empty());
}

TEST_CASE("an older launcher needs a size to wrap by") {
  const FsdpProject project("fsdp_auto_wrap_policy: SIZE_BASED_WRAP");
  CHECK(project.findings("4.57,accelerate=1.12", "", "") ==
        "error conflicting-wrap fsdp_auto_wrap_policy");
  CHECK(project.findings("4.57,accelerate=1.12", "--fsdp_min_num_params 9", "").empty());
  CHECK(project.findings("4.57,accelerate=1.13", "", "").empty());
}

TEST_CASE("FSDP needs a distributed launch") {
  const Sandbox box;
  box.write("launch.yaml", "distributed_type: \"NO\"\n");
  box.write("run.sh",
            "accelerate launch --config_file launch.yaml fit.py --save_strategy no --output_dir o "
            "--fsdp full_shard\n");
  CHECK(findings_in(box, "--to 4.49 run.sh") == "error fsdp-not-enabled fsdp");
}

TEST_CASE("a finding between files names both places in every format") {
  const FsdpProject project("fsdp_state_dict_type: SHARDED_STATE_DICT");
  REQUIRE(project.findings("5.17", "", "--save_only_model") == kModelOnly);
  const auto report = [&](std::string_view format) {
    return project.run(concat("check run.sh --to 5.17 --format ", format)).out;
  };
  CHECK(contains(report("text"), "\n  launch.yaml:3:37: the state dict type\n"));
  CHECK(contains(report("github"), "see the state dict type at launch.yaml:3:37"));
  CHECK(contains(report("json"), R"("file": "launch.yaml", "line": 3, "column": 37)"));
  CHECK(contains(
      report("sarif"),
      R"("relatedLocations": [{"physicalLocation": {"artifactLocation": {"uri": "launch.yaml",)"));
}

/// The findings for groups of 6, with 2 completions on each device.
std::string groups_of_six(std::string_view launch, std::string_view more = "",
                          std::string_view options = "") {
  return findings_of("run.sh",
                     concat(launch,
                            " grpo.py --output_dir o "
                            "--per_device_train_batch_size 2 --num_generations 6 ",
                            more, "\n"),
                     options);
}

constexpr std::string_view kMisfit = "error generation-groups num_generations";

TEST_CASE("each launcher tells its number of processes") {
  for (const std::string_view launch :
       {"torchrun --nproc_per_node #", "torchrun --nnodes # --nproc-per-node 2",
        "N=#\ntorchrun --nproc_per_node $((N * (1 + 1)))",
        "N=#\ntorchrun --nproc_per_node $(expr $N \\* 2)", "deepspeed --num_gpus=#",
        "accelerate launch --multi_gpu --num_processes #", "%SBATCH --gres=gpu:a100:#\ndeepspeed",
        "%SBATCH --gpus-per-node #\ntorchrun --nproc_per_node gpu",
        "%SBATCH -N#\nsrun torchrun --nnodes $SLURM_NNODES",
        "%SBATCH -N# --ntasks-per-node=2\naccelerate launch --num_processes $SLURM_NTASKS"}) {
    CAPTURE(launch);
    const auto with = [&](char count) {
      std::string text(launch);
      std::ranges::replace(text, '#', count);
      std::ranges::replace(text, '%', '#');
      return groups_of_six(text);
    };
    CHECK(with('3').empty());
    CHECK(with('4') == kMisfit);
  }
  CHECK(groups_of_six("deepspeed --include a:0,1@b:0").empty());
  CHECK(groups_of_six("deepspeed --include a:0,1") == kMisfit);
  CHECK(groups_of_six("CUDA_VISIBLE_DEVICES=0,1,2 deepspeed").empty());
  CHECK(groups_of_six("export CUDA_VISIBLE_DEVICES=0,1\ndeepspeed") == kMisfit);
}

TEST_CASE("a number of processes that cannot be known is not judged") {
  for (const std::string_view launch :
       {"srun python", "deepspeed", "accelerate launch", "torchrun $FLAGS",
        "torchrun --nproc_per_node $N", "torchrun --nnodes 1:3 --nproc_per_node 2",
        "deepspeed --hostfile h --num_gpus 2", "deepspeed --include a",
        "CUDA_VISIBLE_DEVICES=0 echo\ndeepspeed", "echo\n#SBATCH --gres=gpu:2\ndeepspeed",
        "torchrun --nproc_per_node $((8 / 0))", "torchrun --nproc_per_node $((010))"}) {
    CAPTURE(launch);
    CHECK(groups_of_six(launch).empty());
  }
  CHECK(groups_of_six("torchrun", "\"$@\"").empty());
}

TEST_CASE("which batch must hold the groups depends on the version of TRL") {
  constexpr std::string_view kTwo = "torchrun --nproc_per_node 2";
  CHECK(groups_of_six(kTwo, "", "--to 4.48,trl=0.14").empty());
  CHECK(groups_of_six(kTwo, "--max_prompt_length 9", "--select generation-groups") ==
        "warning generation-groups num_generations");
  CHECK(groups_of_six(kTwo, "--gradient_accumulation_steps 3", "--to 4.49,trl=0.15") == kMisfit);
  CHECK(groups_of_six(kTwo, "--gradient_accumulation_steps 3", "--to latest").empty());
  CHECK(groups_of_six(kTwo, "--generation_batch_size 12", "--to 4.57,trl=0.24").empty());
  CHECK(groups_of_six(kTwo, "--generation_batch_size 18", "--to 4.57,trl=0.24") ==
        "error generation-groups generation_batch_size");
  CHECK(groups_of_six(kTwo, "--steps_per_generation 3 --eval_strategy epoch",
                      "--to 4.57,trl=0.24") == kMisfit);
}

TEST_CASE("a launch with a recipe is judged as a whole, and the recipe's own faults only once") {
  const Sandbox box;
  box.write("launch.yaml", "distributed_type: MULTI_GPU\nnum_processes: 5\n");
  box.write(
      "recipes/math.yaml",
      "output_dir: o\nper_device_train_batch_size: 2\nnum_generations: 4\nsave_strategy: epoc\n");
  const auto findings_of_launch = [&](std::string_view launcher, std::string_view rest) {
    box.write("jobs/run.sh", concat("accelerate launch --config_file launch.yaml ", launcher,
                                    " grpo.py ", rest, "\n"));
    return findings_in(box, "jobs");
  };
  CHECK(findings_of_launch("", "--config recipes/math.yaml") == kMisfit);
  CHECK(findings_of_launch("", "recipes/math.yaml") == kMisfit);
  CHECK(findings_of_launch("--num_processes 6", "--config recipes/math.yaml").empty());
  CHECK(findings_of_launch("", "--config recipes/math.yaml --num_generations 5").empty());
  CHECK(findings_of_launch("", "--config recipes/missing.yaml").empty());
}

TEST_CASE("the arguments of a launch may stand in its Python script") {
  const Sandbox box;
  constexpr std::string_view kCall =
      "args = GRPOConfig('o', per_device_train_batch_size=1, num_generations=4)\n";
  const auto findings_for = [&](std::string_view processes, std::string_view code) {
    box.write("fit.py", concat("from trl import GRPOConfig\n", code));
    box.write("run.sh", concat("torchrun --nproc_per_node ", processes, " fit.py --data sums\n"));
    return findings_in(box, ".");
  };
  CHECK(findings_for("8", kCall).empty());
  CHECK(findings_for("6", kCall) == kMisfit);
  CHECK(contains(box.run("check run.sh").out, "fit.py:2:71: error[generation-groups]"));
  CHECK(findings_for("6", concat(kCall, kCall)).empty());
  CHECK(
      !contains(findings_for("6", "GRPOConfig('o', num_generations=5, log_with=None)\n"), kMisfit));
  CHECK(findings_for("6", "args = GRPOConfig('o', num_generations=5, **more)\n").empty());
}

TEST_CASE("another model's layer is an error by its config, and a warning by its name") {
  const Sandbox box;
  box.write("base/config.json", R"({"model_type": "mistral"})");
  box.write("remote/config.json", R"({"model_type": "mistral", "auto_map": {}})");
  const auto wrapping = [&](std::string_view model, std::string_view layer) {
    box.write(
        "run.sh",
        concat("torchrun fit.py --output_dir o --save_strategy no --fsdp 'full_shard auto_wrap' ",
               "--model_name_or_path ", model, " --fsdp_transformer_layer_cls_to_wrap ", layer,
               "\n"));
    const std::string found = findings_in(box, "run.sh --to 4.49 --ignore deprecated-key");
    return found.substr(0, found.rfind(' '));
  };
  CHECK(wrapping("base", "LlamaDecoderLayer") == "error other-models-layer");
  CHECK(wrapping("base", "MistralDecoderLayer").empty());
  CHECK(wrapping("base", "MyOwnBlock").empty());
  CHECK(wrapping("remote", "LlamaDecoderLayer").empty());
  CHECK(wrapping("Qwen/Qwen3-8B", "Qwen2DecoderLayer") == "warning other-models-layer");
  CHECK(wrapping("google/gemma-2-9b", "GemmaDecoderLayer") == "warning other-models-layer");
  CHECK(wrapping("google/gemma-2b", "GemmaDecoderLayer").empty());
  CHECK(wrapping("Qwen/Qwen3-30B-A3B", "Qwen3MoeDecoderLayer").empty());
  CHECK(wrapping("01-ai/Yi-6B", "LlamaDecoderLayer").empty());
}

TEST_CASE("a fix never edits the numbers that a value was worked out from") {
  constexpr std::string_view kScript =
      "#SBATCH --nodes=2\nSTEPS=$((SLURM_NNODES * 0))\n"
      "torchrun fit.py --output_dir o --save_strategy no --per_device_train_batch_size $STEPS\n";
  CHECK(findings_of("run.sh", kScript) == "error out-of-range per_device_train_batch_size");
  CHECK(fixed("run.sh", kScript, "--unsafe-fixes") == kScript);
}

}  // namespace
}  // namespace trainargs
