// The effective batch size, and --devices.
#include <random>

#include "migrated.h"

namespace trainargs {
namespace {

constexpr std::string_view kBatch =
    "--per_device_train_batch_size 4 --gradient_accumulation_steps 2";

/// What `show` says of the size of a launch command.
std::string shown_size(const Sandbox& box, std::string_view command) {
  box.write("run.sh", concat(command, "\n"));
  return box.shell("trainargs show run.sh | grep '^# \\(effective\\|devices\\)' | tr -d '\\n'").out;
}

/// "4x2": the batch of a device and the accumulation steps.
std::string factors(const Migrated& run) {
  const auto factor = [&](std::string_view key, int fallback) {
    return json_line(run[key] == Value("absent") ? Value(fallback) : run[key]);
  };
  if (run.exit_code != 0) return run.finding("error cannot-carry");
  return concat(factor("per_device_train_batch_size", 8), "x",
                factor("gradient_accumulation_steps", 1));
}

Migrated on_eight(std::string_view flags, std::string_view options) {
  return migrated_text(
      concat("torchrun --nproc_per_node 8 train.py --output_dir o --save_strategy no ", flags,
             "\n"),
      options, "run.sh");
}

}  // namespace

TEST_CASE("show gives the effective batch size where every factor is known") {
  const Sandbox box;
  const auto size = [&](std::string_view launcher, std::string_view flags = kBatch) {
    return shown_size(box, concat(launcher, " train.py --output_dir o --save_strategy no ", flags));
  };
  constexpr std::string_view kEight = "torchrun --nnodes 2 --nproc_per_node 4";
  CHECK(size(kEight) == "# effective batch size: 64 (4 x 8 devices x 2 accumulation steps)");
  CHECK(contains(size(kEight, "--seed 1"), "size: 64 (8 x 8 devices x 1 accumulation step)"));
  CHECK(contains(size(kEight, concat(kBatch, " --tp_size 4")), "16 (4 x 2 groups of 4 devices x"));
  CHECK(contains(size(kEight, R"(--accelerator_config '{"split_batches": true}')"),
                 "size: 8 (8 split over 8 devices"));
  box.write("ds.json",
            R"({"zero_optimization": {"stage": 1}, "tensor_parallel": {"autotp_size": 2}})");
  CHECK(contains(size(kEight, concat(kBatch, " --deepspeed ds.json")), "size: 32 ("));
  box.write("launch.yaml",
            "compute_environment: LOCAL_MACHINE\ndistributed_type: FSDP\nnum_processes: 8\n"
            "parallelism_config:\n  parallelism_config_cp_size: 2\n");
  CHECK(contains(size("accelerate launch --config_file launch.yaml"), "size: 32 ("));
  CHECK(contains(box.run("show launch.yaml").out, "# devices: 8\n"));

  CHECK(size("python").empty());
  CHECK(size("accelerate launch --num_processes 1").empty());
  CHECK(contains(size("accelerate launch --num_processes 1 --gpu_ids 3"), "size: 8 ("));
  CHECK(contains(size("CUDA_VISIBLE_DEVICES=3 accelerate launch --num_processes 1"), "size: 8 ("));
  CHECK(size("torchrun --nproc_per_node $N").empty());
  for (const char* flags : {"--seed 1 --per_device_train_batch_size $B", "--seed 1 \"$@\"",
                            "--seed 1 --micro_batch_size 2", "--seed 1 --tp_size 3"}) {
    CHECK(size(kEight, flags) == "# devices: 8");
  }
}

TEST_CASE("a snapshot's parallelism lowers its effective batch size") {
  const Migrated run =
      migrated_edit("fsdp2-5.3", R"({"parallelism_config": {"tp_size": 2, "cp_size": 2}})");
  CHECK(*run.report.find_path("machine.effective_batch_size") == Value(16));
}

TEST_CASE("diff gives the effective batch sizes, which are no difference") {
  const Sandbox box;
  for (const char* count : {"2", "4"})
    box.write(concat(count, ".sh"),
              concat("torchrun --nproc_per_node ", count, " t.py --output_dir o ", kBatch));
  const Outcome run = box.run("diff 2.sh 4.sh --to 5.3");
  CHECK(run.exit_code == 0);
  CHECK(run.out ==
        "setting                 2.sh  4.sh\n"
        "(effective batch size)  16    32\n"
        "(devices)               2     4\n"
        "no differences, as of Transformers 5.3\n");
  const Value report = json(box.run("diff 2.sh 4.sh --format json -- --seed 42").out);
  CHECK(*report.find("effective_batch_sizes") == json("[16, 32, null]"));
  CHECK(*report.find("devices") == json("[2, 4, null]"));
}

TEST_CASE("--devices keeps the batch, and the origin file has the new count") {
  const Sandbox box;
  box.write("training_args.bin", file_bytes(checkpoint_path("llama-fsdp-4.49")));
  const Outcome run = box.run("migrate . --devices 16");
  CHECK(contains(run.out, "  new batch   64 (2 x 16 devices x 2 accumulation steps)\n"));
  CHECK(*json(box.read("training_args.origin.json")).find("devices") == Value(16));
  CHECK(contains(box.run("show training_args.json").out, "size: 64 (2 x 16 devices x 2 "));
  CHECK(factors(migrated(box, "training_args.json --devices 4")) == "2x8");
  for (const char* count : {"0", "-1", "two", "1000000"})
    CHECK(box.run(concat("migrate . --devices=", count)).exit_code == 2);
}

TEST_CASE(
    "--devices never gives a device more samples at once, and refuses only without a divisor") {
  std::mt19937 random(3);
  for (int round = 0; round < 25; ++round) {
    const std::size_t size = 1 + random() % 12;
    const std::size_t steps = 1 + random() % 6;
    const std::size_t devices = 1 + random() % 16;
    const Migrated run = on_eight(concat("--per_device_train_batch_size ", std::to_string(size),
                                         " --gradient_accumulation_steps ", std::to_string(steps)),
                                  concat("--devices ", std::to_string(devices)));
    CAPTURE(run.printed);
    REQUIRE((run.exit_code == 0) == (size * steps * 8 % devices == 0));
    if (run.exit_code != 0) continue;
    const auto new_size = static_cast<std::size_t>(*run["per_device_train_batch_size"].integer());
    const auto new_steps = static_cast<std::size_t>(*run["gradient_accumulation_steps"].integer());
    CHECK(new_size <= size);
    CHECK(new_size * new_steps * devices == size * steps * 8);
  }
}

TEST_CASE("--devices goes by --set, by split batches and by parallelism") {
  CHECK(factors(on_eight(kBatch, "--devices 2 --set per_device_train_batch_size=16")) == "16x2");
  CHECK(factors(on_eight(kBatch, "--devices 2 --set gradient_accumulation_steps=1")) == "32x1");
  CHECK(contains(factors(on_eight(kBatch, "--devices 2 --set per_device_train_batch_size=5")),
                 "must multiply to 32"));
  CHECK(factors(on_eight(
            R"(--per_device_train_batch_size 32 --accelerator_config '{"split_batches": true}')",
            "--devices 2")) == "8x4");
  const std::string parallel = concat(kBatch, " --tp_size 4");
  CHECK(factors(on_eight(parallel, "--devices 4 --to 4.51")) == "4x4");
  CHECK(contains(factors(on_eight(parallel, "--devices 6 --to 4.51")), "groups of 4 devices"));
  constexpr std::string_view kMesh =
      R"({"parallelism_config": {"dp_shard_size": 4, "tp_size": 2}})";
  CHECK(contains(factors(migrated_edit("fsdp2-5.3", kMesh, "--devices 4")),
                 "--set parallelism_config.dp_shard_size=2"));
  CHECK(factors(migrated_edit("fsdp2-5.3", kMesh,
                              "--devices 4 --set parallelism_config.dp_shard_size=2")) == "8x2");
}

TEST_CASE("--devices says why it cannot") {
  const std::string odd = factors(on_eight(kBatch, "--devices 6"));
  CHECK(contains(odd, "size of 64 cannot be kept on 6 devices: it is no multiple of 6"));
  CHECK(contains(odd, "`--devices 4` or `--devices 8`"));
  CHECK(contains(factors(migrated_text(R"({"seed": 1})", "--devices 2")),
                 "on how many devices it ran"));
  CHECK(contains(factors(on_eight("--seed 1 --per_device_train_batch_size $B", "--devices 2")),
                 "cannot be read"));
}

TEST_CASE("--devices frees a DeepSpeed config of its own, and stops at a file with numbers") {
  const Migrated inlined = migrated_checkpoint("deepspeed-4.51", "--devices 64");
  CHECK(factors(inlined) == "4x1");
  CHECK(inlined["deepspeed.gradient_accumulation_steps"] == Value("auto"));
  CHECK(inlined["deepspeed.train_micro_batch_size_per_gpu"] == Value("auto"));

  const Sandbox box;
  box.write("run.sh",
            concat("deepspeed --num_gpus 8 train.py --output_dir o --deepspeed ds.json ", kBatch));
  const auto with = [&](std::string_view members) {
    box.write("ds.json", concat(R"({"zero_optimization": {"stage": 2}, )", members, "}"));
    return factors(migrated(box, "run.sh --devices 4"));
  };
  CHECK(contains(migrated(box, "run.sh --devices 4").finding("warning unknown-value"), "not read"));
  CHECK(with(R"("gradient_accumulation_steps": "auto", "train_batch_size": 64)") == "4x4");
  CHECK(with(R"("gradient_accumulation_steps": "auto", "train_micro_batch_size_per_gpu": 4)") ==
        "4x4");
  CHECK(contains(with(R"("gradient_accumulation_steps": 2)"),
                 "fixes `gradient_accumulation_steps` at 2, and it would have to be 4"));
  CHECK(contains(with(R"("train_batch_size": "auto")"), "has no `gradient_accumulation_steps`"));
}

TEST_CASE("--devices keeps GRPO's groups whole, as each version of TRL counts them") {
  const auto grpo = [](std::string_view flags, std::string_view trl, std::string_view options) {
    return on_eight(concat(kBatch, " --num_generations 16 ", flags),
                    concat("--from 4.53,trl=", trl, " --to 4.53,trl=", trl, " ", options));
  };
  CHECK(contains(factors(grpo("", "0.16", "--devices 2")), "--set per_device_train_batch_size=8"));
  CHECK(factors(grpo("", "0.16", "--devices 2 --set per_device_train_batch_size=8")) == "8x4");
  CHECK(factors(grpo("", "0.17", "--devices 2")) == "4x8");
  CHECK(grpo("--steps_per_generation 4", "0.19", "--devices 2")["steps_per_generation"] ==
        Value(16));
  CHECK(factors(grpo("--generation_batch_size 32", "0.19", "--devices 16")) == "2x2");
  CHECK(contains(factors(grpo("--generation_batch_size 32", "0.19", "--devices 64")),
                 "`generation_batch_size` 32 is no multiple"));
  CHECK(contains(factors(grpo("--eval_strategy epoch", "0.19", "--devices 1")),
                 "--set per_device_eval_batch_size=16"));
}

}  // namespace trainargs
