#include "../support/reading.h"
#include "fixtures.h"

namespace trainargs {
namespace {

/// {key: [value in each run]}
Value differences(const Sandbox& box, std::string_view arguments) {
  const Outcome run = box.run(concat("diff --format json ", arguments));
  const Value report = json(run.out);
  Mapping found;
  for (const Value& row : items(report, "differences"))
    found.push_back({std::string(at(row, "key").text()), at(row, "values")});
  CHECK(run.exit_code == (found.empty() ? 0 : 1));
  return found;
}

}  // namespace

TEST_CASE("every checkpoint is the same run as its JSON, for its own release and the latest") {
  const Sandbox box;
  const std::string names =
      box.shell(concat("ls '", project_path("testdata/checkpoints"), "'")).out;
  for (const std::string_view name : split(names)) {
    if (contains(name, ".md")) continue;
    CAPTURE(name);
    box.write("training_args.bin", checkpoint(name));
    REQUIRE(box.run("migrate . --force").exit_code == 0);
    CHECK(differences(box, "training_args.bin training_args.json") == Value(Mapping()));
    REQUIRE(box.run("migrate . --force --to latest --best-effort").exit_code == 0);
    CHECK_FALSE(contains(box.run("check training_args.bin").out, "json-differs"));
  }
}

TEST_CASE("an edited JSON is a note for check, and a difference for diff") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  CHECK(contains(box.run("check").out, "warning[legacy-pickle]"));
  REQUIRE(box.run("migrate . --to latest --set seed=7").exit_code == 0);
  const Outcome checked = box.run("check --strict -v");
  CHECK(checked.exit_code == 0);
  CHECK(contains(checked.out,
                 "note[json-differs]: the training_args.json beside it differs in `seed`\n"));
  CHECK(differences(box, "training_args.bin training_args.json") == json(R"({"seed": [42, 7]})"));
}

TEST_CASE("a rename or another spelling is no difference") {
  const Sandbox box;
  box.write("a.yaml",
            "evaluation_strategy: epoch\nwarmup_ratio: 0.1\nlearning_rate: 1e-5\nreport_to: "
            "none\nfsdp: full_shard auto_wrap\n");
  box.write("b.sh",
            "torchrun train.py --eval_strategy epoch --warmup_steps 0.1 --learning_rate 0.00001 "
            "--fsdp True --fsdp_config '{\"version\": 1}'\n");
  CHECK(differences(box, "a.yaml b.sh") == Value(Mapping()));
  CHECK(differences(box,
                    "a.yaml -- --eval_strategy epoch --warmup_steps 0.1 --learning_rate 1e-5 "
                    "--fsdp 'shard_grad_op auto_wrap'") ==
        json(R"({"fsdp_config.sharding_strategy": ["FULL_SHARD", "SHARD_GRAD_OP"]})"));
}

TEST_CASE("a changed default is a difference, and machine state only with --all") {
  const Sandbox box;
  box.write("old/training_args.bin", checkpoint("bert-4.36"));
  box.write("new/training_args.bin", checkpoint("llama-fsdp-4.49"));
  const Value plain = differences(box, "old new");
  CHECK(at(plain, "hub_private_repo") == json("[false, null]"));
  CHECK_FALSE(plain.find("logging_dir"));
  CHECK_FALSE(plain.find("distributed_state.num_processes"));
  const Value all = differences(box, "old new --all");
  REQUIRE(all.find("distributed_state.num_processes"));
  CHECK(*all.find("distributed_state.num_processes") == json("[1, 4]"));
}

TEST_CASE("what only the running job knows is not compared, and never passes for equal") {
  const Sandbox box;
  box.write("a.py", "import transformers as t\ndef f(n): t.TrainingArguments('o', max_steps=n)\n");
  const Outcome python = box.run("diff a.py a.py");
  CHECK(python.exit_code == 1);
  CHECK(contains(python.out, "max_steps  <unknown: n>  <unknown: n>\n1 setting not compared, as"));
  const Value row = items(json(box.run("diff a.py a.py --format json").out), "differences").at(0);
  CHECK(at(row, "unknown") == Value(true));

  const std::vector<std::array<std::string_view, 3>> cases{
      {"b.yaml", "output_dir: o\nseed: ${env.seed}\nbf16: true\n", "seed"},
      {"c.yaml", "output_dir: o\nseed: 1\nlr_scheduler_kwargs:\n  min_lr: ${low}\n",
       "lr_scheduler_kwargs.min_lr"},
      {"d.sh",
       "python t.py --output_dir o --eval_strategy epoch --lr_scheduler_type cosine \"$@\"\n",
       "(further arguments)"},
      {"e.yaml", "output_dir: o\nseed: 1\ndeepspeed: gone.json\n", "deepspeed"}};
  for (const auto& [name, text, key] : cases) {
    box.write(name, text);
    const std::string file(name);
    CAPTURE(file);
    CHECK(differences(box, concat(name, " ", name)).find(key));
  }
}

TEST_CASE("an attached attribute counts, whether or not JSON can hold it") {
  const Sandbox box;
  box.write("a/training_args.bin", checkpoint("hung-attribute-4.46"));
  REQUIRE(box.run("migrate a --drop max_seq_length").exit_code == 0);
  CHECK(differences(box, "a a/training_args.json") == json(R"({"max_seq_length": [512, null]})"));
  box.write("bytes.bin", pickled_member("C\x02hi"));
  box.write("plain.bin", pickled_member("N"));
  CHECK(contains(box.run("diff bytes.bin bytes.bin").out, "<unknown: builtins.bytes>"));
  CHECK(box.run("diff bytes.bin plain.bin").exit_code == 1);
}

TEST_CASE("the keys of other programs' configs are compared as they stand") {
  const Sandbox box;
  for (const std::string_view n : {"2", "3"}) {
    box.write(concat("launch", n, ".yaml"),
              concat("compute_environment: LOCAL_MACHINE\ndistributed_type: MULTI_GPU\n",
                     "num_processes: ", n, "\n"));
    box.write(concat(n, ".sh"),
              concat("accelerate launch --config_file launch", n,
                     ".yaml t.py --eval_strategy no --lr_scheduler_type cosine\n"));
    box.write(concat("ds", n, ".json"), concat(R"({"zero_optimization": {"stage": )", n, "}}"));
  }
  CHECK(differences(box, "launch2.yaml launch3.yaml") == json(R"({"num_processes": [2, 3]})"));
  CHECK(differences(box, "2.sh 3.sh") == json(R"x({"(launch config).num_processes": [2, 3]})x"));
  CHECK(differences(box, "ds2.json ds3.json") ==
        json(R"({"deepspeed.zero_optimization.stage": [2, 3]})"));
}

TEST_CASE("all trackers are whichever a snapshot found installed") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("hung-attribute-4.46"));
  box.write("all.yaml", "output_dir: out\nmax_steps: 1000\n");
  box.write("one.yaml", "output_dir: out\nmax_steps: 1000\nreport_to: wandb\n");
  CHECK_FALSE(differences(box, "--from 4.46 all.yaml training_args.bin").find("report_to"));
  CHECK(differences(box, "--from 4.46 one.yaml training_args.bin").find("report_to"));
  CHECK(differences(box, "--from 4.46 all.yaml one.yaml").find("report_to"));
}

TEST_CASE("more runs give a table of what varies") {
  const Sandbox box;
  box.write("runs/a/training_args.json", R"({"seed": 1, "bf16": true})");
  box.write("runs/b/training_args.json", R"({"seed": 2, "bf16": true})");
  box.write("runs/c/training_args.json", R"({"seed": 2, "bf16": true, "lora_r": 8})");
  CHECK(box.run("diff runs --to 5.3").out ==
        "run                        seed  lora_r\n"
        "runs/a/training_args.json  1     -\n"
        "runs/b/training_args.json  2     -\n"
        "runs/c/training_args.json  2     8\n"
        "2 differences, as of Transformers 5.3\n");
}

TEST_CASE("show serves as a textconv for git") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  box.write("next", checkpoint("llama-fsdp-4.49"));
  box.write(".gitattributes", "training_args.bin diff=trainargs\n");
  const Outcome run = box.shell(
      "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE; git init -q; git config diff.trainargs.textconv "
      "'trainargs show'\n"
      "git add training_args.bin; cp next training_args.bin; git diff --no-color");
  CHECK(contains(run.out, "\n-learning_rate: 2e-05\n"));
  CHECK(contains(run.out, "\n+learning_rate: 1e-05\n"));
}

TEST_CASE("show has what was set, and with --all everything") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  CHECK_FALSE(json(box.run("show training_args.bin --format json").out).find("adam_beta1"));
  CHECK(at(json(box.run("show training_args.bin --format json --all").out), "adam_beta1") ==
        Value(0.9));
}

}  // namespace trainargs
