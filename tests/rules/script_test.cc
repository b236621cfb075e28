// Launch scripts, and the files that they name.
#include "../support/checking.h"

namespace trainargs {

TEST_CASE("a torchrun script with a prefixed FSDP config migrates") {
  const Sandbox box;
  box.write("train.sh", R"(torchrun --nproc_per_node=4 train.py \
  --model_name_or_path m --bf16 True --evaluation_strategy "no" --save_steps 1200 \
  --warmup_ratio 0.03 --fsdp "full_shard auto_wrap" --fsdp_config fsdp_config.json \
  --model_max_length 2048
)");
  box.write("fsdp_config.json", R"({"fsdp_transformer_layer_cls_to_wrap": "LlamaDecoderLayer"})");
  const Value old = json(box.run("migrate --to 4.49 -o - train.sh").out);
  CHECK(*old.find("fsdp") == Value("full_shard auto_wrap"));
  CHECK(old.find_path("fsdp_config.transformer_layer_cls_to_wrap"));
  CHECK(*old.find("model_max_length") == Value("2048"));
  CHECK_FALSE(old.find("nproc_per_node"));
  const Value latest = json(box.run("migrate --to latest -o - train.sh").out);
  CHECK(*latest.find("eval_strategy") == Value("no"));
  CHECK(*latest.find("warmup_steps") == Value(0.03));
  CHECK(*latest.find_path("fsdp_config.version") == Value(1));
}

TEST_CASE("a finding points at the line of its flag") {
  CHECK(contains(
      report_of("job.sbatch",
                "#SBATCH -N 1\nsrun python train.py \\\n  --save_strategy no \\\n  --seed x\n"),
      "job.sbatch:4:10: error[invalid-flag]"));
}

TEST_CASE("what only the shell knows is not judged") {
  expect_in_file(
      "run.sh",
      {
          {"4.57", "python t.py --save_strategy no --seed $SEED --output_dir $(pwd)", ""},
          {"4.57", "python t.py --save_strategy epoch --load_best_model_at_end True",
           "error strategy-mismatch load_best_model_at_end"},
          {"4.57", "python t.py --save_strategy epoch --load_best_model_at_end True \"$@\"", ""},
          {"4.57", "S=x\npython t.py --save_strategy no --seed $S", "error invalid-flag seed"},
      });
  const Sandbox box;
  box.write("run.sh", "python t.py --save_strategy no --seed $SEED --output_dir o\n");
  const Outcome outcome = box.run("migrate -o - run.sh");
  CHECK(contains(outcome.err, "$SEED"));
  CHECK(outcome.out.empty());
}

TEST_CASE("a finding across files names both") {
  const Sandbox box;
  const auto report = [&](std::string_view command) {
    box.write("run.sh", concat(command, " --save_strategy epoch --output_dir o\n"));
    const Outcome outcome = box.run("check --to 4.57 run.sh");
    CHECK(outcome.exit_code == 1);
    CHECK(contains(outcome.out, "run.sh:1:"));
    return outcome.out;
  };
  box.write("launch.yaml",
            "distributed_type: FSDP\nfsdp_config:\n  fsdp_state_dict_type: SHARDED_STATE_DICT\n");
  box.write("shard.json", R"({"activation_checkpointing": true})");
  box.write("shard.yaml", "activation_checkpointing: true\n");
  constexpr std::string_view kLaunch = "accelerate launch --config_file launch.yaml t.py ";
  CHECK(contains(report(concat(kLaunch, "--save_only_model")), "\n  launch.yaml:"));
  CHECK(contains(report(concat(kLaunch, "--deepspeed z.json")), "\n  launch.yaml:"));
  CHECK(contains(
      report("python t.py --fsdp full_shard --fsdp_config shard.json --gradient_checkpointing"),
      "\n  shard.json:"));
  CHECK(contains(report("python t.py --fsdp full_shard --fsdp_config shard.yaml"),
                 "error[config-not-json]: shard.yaml"));
}

TEST_CASE("a config that cannot be found stops migrate, but not check") {
  const Sandbox box;
  box.write("run.sh",
            "python t.py --fsdp full_shard --fsdp_config $HOME/fsdp_config.json --output_dir o\n");
  box.write("lost.sh", "python t.py --fsdp full_shard --fsdp_config lost.json --output_dir o\n");
  const Outcome outcome = box.run("migrate run.sh");
  CHECK(outcome.exit_code == 1);
  CHECK(contains(outcome.out + outcome.err, "--fsdp-config"));
  CHECK_FALSE(box.exists("training_args.json"));
  CHECK(findings_in(box, "--to 4.57 lost.sh") == "note missing-config-file fsdp_config");

  box.write("given.json", R"({"fsdp_min_num_params": 9})");
  const Value written = json(box.run("migrate --to 4.57 --fsdp-config given.json -o - run.sh").out);
  CHECK(*written.find_path("fsdp_config.min_num_params") == Value(9));
}

}  // namespace trainargs
