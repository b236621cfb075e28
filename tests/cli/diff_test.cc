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
  const Outcome checked = box.run("check --strict");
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
