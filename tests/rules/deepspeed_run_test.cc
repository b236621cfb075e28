// A DeepSpeed config against the arguments and the launcher.
#include "../support/checking.h"

namespace trainargs {
namespace {

std::string config_with(std::string_view members) {
  return concat(R"({"zero_optimization": {"stage": 1}, "train_micro_batch_size_per_gpu": "auto",)",
                "\n", R"( "gradient_accumulation_steps": "auto")", members.empty() ? "" : ", ",
                members, "}\n");
}

std::string script_with(std::string_view flags) {
  return concat("torchrun --nproc_per_node 4 fit.py --output_dir o --per_device_eval_batch_size 1 ",
                "--deepspeed z.json ", flags, "\n");
}

std::string run_of(std::string_view members, std::string_view flags, std::string_view stack = "") {
  const Sandbox box;
  box.write("z.json", config_with(members));
  box.write("go.sh", script_with(flags));
  return findings_in(box, concat("go.sh", stack.empty() ? "" : " --to ", stack));
}

/// `keys` follow the launch config's type.
std::string launch_of(std::string_view keys, std::string_view launcher_flags,
                      std::string_view flags, std::string_view stack = "") {
  const Sandbox box;
  box.write("z.json", config_with(R"("bf16": {"enabled": "auto"})"));
  box.write("a.yaml", concat("distributed_type: DEEPSPEED\nnum_processes: 2\n", keys, "\n"));
  box.write("go.sh", concat("accelerate launch --config_file a.yaml ", launcher_flags,
                            " fit.py --output_dir o --seed 1 --save_strategy no ", flags, "\n"));
  return findings_in(box, concat("go.sh", stack.empty() ? "" : " --to ", stack));
}

TEST_CASE("a config that the tuner or an old Trainer completes needs no batch size") {
  const Sandbox box;
  box.write("z.json", R"({"zero_optimization": {"stage": 1}})");
  box.write("go.sh", script_with(""));
  CHECK(findings_in(box, "go.sh --to 4.5") == "");
  CHECK(findings_in(box, "go.sh --to 4.6") ==
        "error batch-equation deepspeed.train_micro_batch_size_per_gpu");
  box.write(
      "go.sh",
      "deepspeed --autotuning run fit.py --output_dir o --save_strategy no --deepspeed z.json\n");
  CHECK(findings_in(box, "go.sh --to 4.57") == "");
}

TEST_CASE("TRL's trainers with a loop of their own compare nothing with DeepSpeed's config") {
  const Sandbox box;
  box.write("l.yaml",
            "distributed_type: DEEPSPEED\nmixed_precision: bf16\nnum_processes: 4\n"
            "deepspeed_config: {zero_stage: 3}\n");
  const auto findings_of = [&](std::string_view flags, std::string_view trl) {
    box.write("go.sh", concat("accelerate launch --config_file l.yaml fit.py --output_dir o "
                              "--save_strategy no --bf16 false ",
                              flags, "\n"));
    return findings_in(box, concat("go.sh --select deepspeed-mismatch --to 4.56,trl=", trl));
  };
  constexpr std::string_view kMismatch = "error deepspeed-mismatch deepspeed.bf16.enabled";
  CHECK(findings_of("", "0.21") == kMismatch);
  CHECK(findings_of("--total_episodes 9 --my_own 1", "0.21") == "");
  for (const auto& [name, trl, expected] : {std::tuple{"PPOConfig", "0.23", std::string_view()},
                                            {"RLOOConfig", "0.21", ""},
                                            {"RLOOConfig", "0.23", kMismatch}}) {
    const std::string code = concat("import transformers, trl\ntransformers.HfArgumentParser(trl.",
                                    name, ").parse_args_into_dataclasses()\n");
    CAPTURE(code);
    box.write("fit.py", code);
    CHECK(findings_of("", trl) == expected);
  }
}

TEST_CASE("DeepSpeed cannot load a best checkpoint that has only the model, in any release") {
  for (const std::string_view release : {"4.36", "4.38"}) {
    CHECK(run_of("", "--save_only_model --load_best_model_at_end --evaluation_strategy steps",
                 release) == "error save-only-model save_only_model");
  }
}

TEST_CASE("DeepSpeed does not offload the optimizer of a Trainer from before Accelerate") {
  const Sandbox box;
  box.write("z.json", R"({"train_batch_size": "auto", "train_micro_batch_size_per_gpu": "auto",
      "zero_optimization": {"stage": 2, "offload_optimizer": {"device": "cpu"}}})");
  box.write("go.sh", script_with(""));
  CHECK(findings_in(box, "go.sh --to 4.28,deepspeed=0.9") ==
        "warning zero-conflict deepspeed.zero_optimization.offload_optimizer");
  CHECK(findings_in(box, "go.sh --to 4.28,deepspeed=0.7") == "");
  CHECK(findings_in(box, "go.sh --to 4.36,deepspeed=0.12") == "");
}

TEST_CASE("DeepSpeed's own keys do nothing in a launch config") {
  CHECK(launch_of("deepspeed_config: {zero_stage: 2, overlap_comm: true}", "", "") ==
        "warning ignored-key deepspeed_config.overlap_comm");
  CHECK(launch_of("deepspeed_config: {zero_stage: 2, deepspeed_multinode_launcher: standard}", "",
                  "") == "");
}

TEST_CASE("with --num_gpus, deepspeed does not take the visible devices") {
  const auto findings_for = [](std::string_view launch) {
    return findings_of("go.sh", concat(launch, " fit.py --output_dir o --save_strategy no\n"));
  };
  CHECK(findings_for("CUDA_VISIBLE_DEVICES=2,3 deepspeed --num_gpus 2") ==
        "warning overridden-setting num_gpus");
  CHECK(findings_for("CUDA_VISIBLE_DEVICES=1,0 deepspeed --num_gpus 2") == "");
  CHECK(findings_for("CUDA_VISIBLE_DEVICES=2,3 deepspeed") == "");
}

TEST_CASE("DeepSpeed's precision against the Trainer's") {
  constexpr std::string_view kOn = R"("bf16": {"enabled": true})";
  CHECK(run_of(kOn, "") == "error deepspeed-mismatch deepspeed.bf16.enabled");
  CHECK(run_of(kOn, "--bf16") == "");
  CHECK(run_of(kOn, "--bf16_full_eval") == "");
  CHECK(run_of(kOn, "--bf16 $HALF") == "");
  CHECK(run_of(kOn, "$MORE") == "");
  CHECK(run_of(kOn, "", "4.17") == "");
  constexpr std::string_view kBoth = R"("bf16": {"enabled": "auto"}, "fp16": {"enabled": "auto"})";
  CHECK(run_of(kBoth, "--fp16 --fp16_full_eval", "4.57") == "");
  CHECK(run_of(kBoth, "--fp16 --bf16_full_eval", "4.57") ==
        "error deepspeed-mismatch deepspeed.bf16.enabled");
  CHECK(run_of(R"("fp16": {"enabled": false})", "--fp16") ==
        "error deepspeed-mismatch deepspeed.fp16.enabled");
}

TEST_CASE("each value that the Trainer compares with DeepSpeed's") {
  constexpr std::string_view kBetas =
      R"("optimizer": {"type": "AdamW", "params": {"betas": [0.9, 0.95]}})";
  CHECK(run_of(kBetas, "") == "error deepspeed-mismatch deepspeed.optimizer.params.betas");
  CHECK(run_of(kBetas, "--adam_beta2 0.95") == "");
  constexpr std::string_view kSteps =
      R"("scheduler": {"type": "WarmupDecayLR", "params": {"warmup_num_steps": 30, "total_num_steps": 300}})";
  CHECK(run_of(kSteps, "--max_steps 300 --warmup_ratio 0.1", "4.49") == "");
  CHECK(run_of(kSteps, "--warmup_ratio 0.2", "4.49") == "");
  CHECK(run_of(kSteps, "--warmup_steps 20") ==
        "error deepspeed-mismatch deepspeed.scheduler.params.warmup_num_steps");
  CHECK(run_of(kSteps, "--warmup_steps 30 --max_steps 400") ==
        "error deepspeed-mismatch deepspeed.scheduler.params.total_num_steps");
}

TEST_CASE("DeepSpeed's batch equation") {
  constexpr std::string_view kTotal = R"("train_batch_size": 24)";
  CHECK(run_of(kTotal, "--per_device_train_batch_size 3 --gradient_accumulation_steps 2") == "");
  CHECK(run_of(kTotal, "--per_device_train_batch_size 3") ==
        "error batch-equation deepspeed.train_batch_size");
  CHECK(run_of(kTotal, "--per_device_train_batch_size $SIZE") == "");
  CHECK(run_of(R"("train_batch_size": "32")", "") ==
        "error batch-equation deepspeed.train_batch_size");
}

TEST_CASE("an \"auto\" that nothing fills in") {
  CHECK(run_of(R"("steps_per_print": "auto")", "", "4.49") == "");
  CHECK(run_of(R"("fp16": {"loss_scale": "auto"})", "", "4.49") ==
        "error deepspeed-mismatch deepspeed.fp16.loss_scale");
  CHECK(run_of(R"("amp": {"enabled": "auto"})", "", "4.57,deepspeed=0.17") == "");
  CHECK(run_of(R"("amp": {"enabled": "auto"})", "", "5.0,deepspeed=0.17") ==
        "error deepspeed-mismatch deepspeed.amp.enabled");
}

TEST_CASE("DeepSpeed's blocks win over the arguments") {
  constexpr std::string_view kScheduler =
      R"("scheduler": {"type": "WarmupDecayLR", "params": {"warmup_num_steps": "auto", "total_num_steps": "auto"}})";
  CHECK(run_of(kScheduler, "--lr_scheduler_type polynomial") ==
        "warning deepspeed-overrides deepspeed.scheduler");
  CHECK(run_of(kScheduler, "--lr_scheduler_type linear") == "");
  CHECK(run_of(kScheduler, "", "5.17,deepspeed=0.20") ==
        "error deepspeed-mismatch deepspeed.scheduler.params.warmup_num_steps");
  CHECK(run_of(kScheduler, "", "5.18,deepspeed=0.20") == "");
  constexpr std::string_view kOptimizer =
      R"("optimizer": {"type": "AdamW", "params": {"lr": "auto"}})";
  CHECK(run_of(kOptimizer, "--optim adamw_torch") == "");
  CHECK(run_of(kOptimizer, "--optim sgd") == "warning deepspeed-overrides deepspeed.optimizer");
  CHECK(run_of(kOptimizer, "--weight_decay 0.1") ==
        "warning deepspeed-overrides deepspeed.optimizer.params.weight_decay");
  CHECK(run_of(kOptimizer, "", "4.31") == "error deepspeed-mismatch deepspeed.scheduler");
  CHECK(run_of("", "--max_grad_norm 0.3") ==
        "warning deepspeed-overrides deepspeed.gradient_clipping");
  CHECK(run_of("", "--do_predict") == "warning zero-conflict deepspeed.zero_optimization.stage");
}

TEST_CASE("DeepSpeed's scheduler takes only its own parameters") {
  CHECK(run_of(R"("scheduler": {"type": "WarmupLR", "params": {"total_num_steps": "auto"}})", "") ==
        "error unknown-key deepspeed.scheduler.params.total_num_steps");
  CHECK(run_of(R"("scheduler": {"type": "WarmupDecayLR", "params": {}})", "") ==
        "error deepspeed-mismatch deepspeed.scheduler.params");
  CHECK(run_of(R"("scheduler": {"type": "cosine"})", "") ==
        "error invalid-choice deepspeed.scheduler.type");
  CHECK(run_of(R"("scheduler": {"type": "StepLR", "params": {"step_size": 9}})", "") == "");
}

TEST_CASE("a launch config's keys beside a DeepSpeed config") {
  constexpr std::string_view kBoth =
      "mixed_precision: fp16\ndeepspeed_config: {deepspeed_config_file: z.json, "
      "offload_param_device: cpu}";
  const Sandbox box;
  box.write("z.json", config_with(""));
  box.write("a.yaml", concat("distributed_type: DEEPSPEED\n", kBoth, "\n"));
  CHECK(findings_in(box, "a.yaml") ==
        "warning invalid-launch-config mixed_precision; "
        "error invalid-launch-config deepspeed_config.offload_param_device");
  CHECK(launch_of("deepspeed_config: {zero_stage: 1}", "", "--deepspeed z.json") ==
        "error invalid-launch-config deepspeed_config.zero_stage");
  constexpr std::string_view kPrecision =
      "mixed_precision: bf16\ndeepspeed_config: {deepspeed_config_file: z.json}";
  CHECK(launch_of(kPrecision, "", "--bf16") == "error invalid-launch-config mixed_precision");
  CHECK(launch_of(kPrecision, "--mixed_precision bf16", "--bf16") == "");
}

TEST_CASE("the launcher's DeepSpeed settings against the arguments") {
  constexpr std::string_view kSteps =
      "deepspeed_config: {zero_stage: 2, gradient_accumulation_steps: 1}";
  CHECK(launch_of(kSteps, "", "--gradient_accumulation_steps 6") ==
        "error deepspeed-mismatch deepspeed.gradient_accumulation_steps");
  CHECK(launch_of(kSteps, "--gradient_accumulation_steps 6", "--gradient_accumulation_steps 6") ==
        "");
  CHECK(launch_of("mixed_precision: bf16", "", "") ==
        "error deepspeed-mismatch deepspeed.bf16.enabled");
  CHECK(launch_of("mixed_precision: bf16", "", "--bf16") == "");
  CHECK(launch_of("", "--deepspeed_config_file z.json --mixed_precision bf16", "") ==
        "error deepspeed-mismatch deepspeed.bf16.enabled");
}

TEST_CASE("the values of a launcher's DeepSpeed settings") {
  const auto of_block = [](std::string_view members) {
    return findings_of("a.yaml",
                       concat("distributed_type: DEEPSPEED\ndeepspeed_config: {", members, "}\n"));
  };
  CHECK(of_block("zero_stage: '3', offload_param_device: CPU, gradient_clipping: auto, "
                 "zero3_init_flag: true") == "");
  for (const std::string_view key :
       {"zero_stage", "offload_param_device", "gradient_clipping", "zero3_init_flag"})
    CHECK(of_block(concat(key, ": many")) ==
          concat("error invalid-launch-config deepspeed_config.", key));
  constexpr std::string_view kAuto = "deepspeed_config: {gradient_accumulation_steps: auto}";
  CHECK(launch_of(kAuto, "", "", "4.49") ==
        "error invalid-launch-config deepspeed_config.gradient_accumulation_steps");
  CHECK(launch_of(kAuto, "", "", "4.45") == "");
  CHECK(launch_of("", "", "--bf16_full_eval") == "error deepspeed-mismatch deepspeed.bf16.enabled");
}

TEST_CASE("old versions of Accelerate need DeepSpeed's batch of one device") {
  expect_of_arguments(
      {{"4.41,accelerate=0.30", "deepspeed: {zero_optimization: {}, train_batch_size: auto}",
        "error batch-equation deepspeed.train_micro_batch_size_per_gpu"},
       {"4.41,accelerate=1.0", "deepspeed: {zero_optimization: {}, train_batch_size: auto}", ""}});
}

TEST_CASE("a DeepSpeed file is followed from a recipe and from Python") {
  const Sandbox box;
  box.write("z.json", config_with(R"("gradient_clipping": 2)"));
  box.write(
      "fit.py",
      "from transformers import TrainingArguments\nTrainingArguments('o', deepspeed='z.json')\n");
  CHECK(findings_in(box, "fit.py") == "error deepspeed-mismatch deepspeed.gradient_clipping");
  box.write("r.yaml", "output_dir: o\nseed: 1\ndeepspeed: z.json\n");
  CHECK(findings_in(box, "r.yaml") == "warning deepspeed-mismatch deepspeed.gradient_clipping");
  box.write("r.yaml", "output_dir: o\nmax_grad_norm: 3\ndeepspeed: z.json\n");
  CHECK(findings_in(box, "r.yaml") == "error deepspeed-mismatch deepspeed.gradient_clipping");
  CHECK(json(box.run("migrate r.yaml -o -").out).find("deepspeed")->text() == "z.json");
  box.write("r.yaml", "output_dir: o\nseed: 1\ndeepspeed: gone.json\n");
  CHECK(findings_in(box, "r.yaml") == "note missing-config-file deepspeed");
  box.write("r.yaml", "output_dir: o\nseed: 1\ndeepspeed: zero2\n");
  CHECK(findings_in(box, "r.yaml") == "");
}

TEST_CASE("--fix writes \"auto\" into a DeepSpeed file that several runs share") {
  const Sandbox box;
  box.write("fit.py", kParsesArguments);
  const std::string before = config_with(R"("gradient_clipping": 1, "fp16": {"enabled": false})");
  box.write("z.json", before);
  box.write("a.sh", script_with("--fp16"));
  box.write("b.sh", script_with("--max_grad_norm 2"));
  CHECK(box.run("check --fix .").exit_code == 1);
  CHECK(
      contains(box.run("check --diff --unsafe-fixes .").out, R"(+ "gradient_accumulation_steps")"));
  CHECK(box.read("z.json") == before);
  CHECK(contains(box.run("check --fix --unsafe-fixes .").out, "z.json: fixed 2 findings"));
  CHECK(box.read("z.json") ==
        config_with(R"("gradient_clipping": "auto", "fp16": {"enabled": "auto"})"));
  CHECK(box.read("a.sh") == script_with("--fp16"));
  CHECK(findings_in(box, ".") == "");
}

TEST_CASE("a search tells a fault of a shared DeepSpeed file once") {
  const Sandbox box;
  box.write("fit.py", kParsesArguments);
  box.write("z.json", config_with(R"("hybrid_engine": {"ours": 1})"));
  box.write("runs/a.sh", script_with(""));
  CHECK(findings_in(box, ".") == "error unknown-key hybrid_engine.ours");
  CHECK(findings_in(box, "runs") == "error unknown-key deepspeed.hybrid_engine.ours");
}

TEST_CASE("a DeepSpeed file that cannot be fixed says so") {
  const Sandbox box;
  box.write("fit.py", kParsesArguments);
  box.write("z.json", config_with(R"("gradient_clipping": 2)"));
  box.write("a.sh", script_with(""));
  CHECK(contains(box.shell("ln z.json twin && trainargs check --fix --unsafe-fixes a.sh").out,
                 "write-failed"));
  CHECK(box.read("z.json") == config_with(R"("gradient_clipping": 2)"));
}

TEST_CASE("diff compares what is in the DeepSpeed files") {
  const Sandbox box;
  for (const std::string_view name : {"a", "b", "c"}) {
    box.write(concat(name, "/r.yaml"),
              concat("output_dir: o\nseed: 1\ndeepspeed: ", name, ".json\n"));
    box.write(concat(name, "/", name, ".json"),
              config_with(name == "c" ? R"("dump_state": true)" : ""));
  }
  CHECK(box.run("diff a/r.yaml b/r.yaml").exit_code == 0);
  CHECK(contains(box.run("diff a/r.yaml c/r.yaml").out, "deepspeed.dump_state"));
  CHECK(contains(box.run("diff a/a.json c/c.json").out, "deepspeed.dump_state"));
}

}  // namespace
}  // namespace trainargs
