// Which files are ours.
#include "../support/checking.h"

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

TEST_CASE("files that only share names with the Trainer are not ours") {
  const Sandbox box;
  box.write("vocab.json", R"({"the": 0, "seed": 1, "adafactor": 2, "fp16": 3, "Seed": 4, "a": 5})");
  box.write("service.yaml", "debug: verbose\nseed: auto\nproject: shop\nport: http\n");
  box.write("sweep.yaml", "learning_rate: {min: 0}\nseed: {values: [1]}\nmax_steps: {max: 2}\n");
  box.write("engine.yaml", "fsdp_config:\n  _target_: lib.Shard\n  forward_prefetch: maybe\n");
  box.write("actor.yaml", "name: a\nfsdp_config: {param_offload: true, wrap_policy: {}}\n");
  CHECK(findings_in(box, "--to latest .").empty());
  CHECK(findings_in(box, "--to latest *").empty());
}

TEST_CASE("a file about the fields is passed over in a folder, and judged if it is named") {
  const auto about = [](std::string_view value) {
    std::string members;
    for (const std::string_view key : {"no_cuda", "use_cpu", "per_device_train_batch_size",
                                       "deepspeed", "fsdp_config", "accelerator_config"}) {
      members += concat(members.empty() ? "\"" : ", \"", key, "\": ", value);
    }
    return concat("{", members, "}");
  };
  for (const std::string_view value :
       {R"({"help": "a"})", "[1, 2]", R"("Batch size")", R"("int")", R"("\u6279")"}) {
    CAPTURE(value);
    const Sandbox box;
    box.write("form.json", about(value));
    box.write("page.json", concat(R"({"training_args": )", about(value), "}"));
    CHECK(findings_in(box, "--to latest --fix .").empty());
    CHECK(findings_in(box, "--to latest --hook form.json").empty());
    CHECK(box.read("form.json") == about(value));
    CHECK(contains(findings_in(box, "form.json"), "error wrong-type use_cpu"));
  }
}

TEST_CASE("a file about every field of a release is no dump") {
  const Sandbox box;
  box.write("form.json", json_line(*json(box.run("schema --to 4.49").out).find("properties")));
  CHECK(findings_in(box, "--to latest .").empty());
  CHECK(contains(findings_in(box, "form.json"), "error wrong-type seed"));
}

TEST_CASE("a slip or a template does not make a recipe a file about the fields") {
  const auto found = [](std::string_view rest) {
    const Sandbox box;
    vouch_for_recipes(box);
    box.write("a.yaml", concat("output_dir: o\nper_device_train_batch_size: many\n", rest));
    return findings_in(box, ".");
  };
  for (const std::string_view rest :
       {"max_steps: [1, 2]\n", "seed: some\n", "seed: SEED\nmax_steps: $n\n",
        "seed: auto\nbf16: 'no'\n", "seed: SEED\nmax_steps: STEPS\n", "seed: $s\nmax_steps: $n\n",
        "seed: auto\nmax_steps: auto\n", "fp16: 'no'\nbf16: 'no'\n"}) {
    CAPTURE(rest);
    CHECK(contains(found(rest), "error wrong-type per_device_train_batch_size"));
  }
}

TEST_CASE("a DeepSpeed config with a stray key of Accelerate's is no launch config") {
  CHECK(findings_of("ds.json", R"({"distributed_type": "DEEPSPEED", "train_batch_size": "auto",
                                   "zero_optimization": {"stage": 2}})") ==
        "warning ignored-key distributed_type");
}

TEST_CASE("a log of JSON lines is no config") {
  const Sandbox box;
  constexpr std::string_view kLine = R"({"learning_rate": 1, "max_steps": 2, "seed": 3})";
  box.write("log.json", concat(kLine, "\n", kLine, "\n"));
  CHECK(findings_in(box, ".").empty());
  CHECK(findings_in(box, "log.json") == "error syntax-error");
}

TEST_CASE("a named file whose keys are all Trainer fields is ours, however few") {
  const Sandbox box;
  box.write("a.yaml", "no_cuda: true\n");
  CHECK(findings_in(box, "--to 5.3 a.yaml") == "error removed-key no_cuda");
  CHECK(findings_in(box, "--to 5.3 .").empty());
  CHECK(json(box.run("migrate -q -o - a.yaml").out) == json(R"({"use_cpu": true})"));
}

TEST_CASE("a named file of another kind is called that") {
  const Sandbox box;
  box.write("a.toml", "[tool]\nname = \"x\"\nlist: [\n");
  box.write("notes.txt", "just words\n");
  box.write("run.pl", "#!/usr/bin/perl\nprint 'it;\n");
  box.write("args.cfg", "seed: 1\nbf16: true\nmax_steps: many\n");
  for (const std::string_view name : {"a.toml", "notes.txt", "run.pl"}) {
    CHECK(findings_in(box, name) == "error unknown-format");
    CHECK(findings_in(box, concat("--hook ", name)).empty());
  }
  CHECK(contains(box.run("migrate a.toml").out, "does not read .toml files"));
  CHECK(findings_in(box, "args.cfg") == "error wrong-type max_steps");
}

TEST_CASE("a tracker's log is a snapshot, and no config to correct") {
  const Sandbox box;
  box.write("wandb/config.yaml",
            "_wandb:\n  value: {huggingface_version: 4.36.2}\n"
            "num_layers: {desc: null, value: 2}\noutput_dir: {value: runs}\n"
            "seed: {value: 42}\nwarmup_ratio: {value: 0.25}\nhub_token: {value: made-up-word}\n");
  CHECK(findings_in(box, "--to latest .") == "warning secret-in-file hub_token.value");
  const Outcome shown = box.run("show wandb/config.yaml");
  CHECK(shown.out == "# release: 4.36\noutput_dir: \"runs\"\nwarmup_ratio: 0.25\n");
  CHECK(!contains(shown.err + box.run("show --all wandb/config.yaml").out, "made-up-word"));
  const Value carried = json(box.run("migrate -q -o - --to 5.17 wandb/config.yaml").out);
  CHECK(*carried.find("warmup_steps") == Value(0.25));
  CHECK(*carried.find("optim") == Value("adamw_torch"));
  CHECK(!carried.find("num_layers"));
}

TEST_CASE("a launch config without its type is carried as FSDP") {
  const Sandbox box;
  box.write("l.yaml",
            "num_machines: 2\nmachine_rank: 1\nfsdp_config: {fsdp_sharding_strategy: 3}\n");
  box.write("a.yaml", "output_dir: runs\n");
  for (const std::string_view input : {"l.yaml", "a.yaml --fsdp-config l.yaml"}) {
    const Value output = json(box.run(concat("migrate -q -o - --to 4.49 ", input)).out);
    CHECK(*output.find("fsdp") == Value("no_shard"));
  }
}

TEST_CASE("check says on standard error what it saw") {
  const Sandbox box;
  CHECK(box.run("check").err == "checked 0 files: none holds training arguments\n");
  box.write("training_args.yaml", "output_dir: runs\n");
  CHECK(box.run("check --to 4.49").err == "checked 1 file against Transformers 4.49\n");
  CHECK(box.run("check --to 4.49").out.empty());
  CHECK(box.run("check -q").err.empty());
  CHECK(box.run("check --hook training_args.yaml").err.empty());
}

TEST_CASE("a launch config without its marks keeps its prefixes") {
  constexpr std::string_view kText =
      "machine_rank: 0\nnum_machines: 1\nfsdp_config:\n  fsdp_offload_params: true\n";
  CHECK(findings_of("launch.yaml", kText) == "error invalid-launch-config distributed_type");
  CHECK(fixed("launch.yaml", kText, "--unsafe-fixes") == kText);
}

}  // namespace trainargs
