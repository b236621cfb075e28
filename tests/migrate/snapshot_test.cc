// What is kept and what is dropped of a training_args.bin or a dump.
#include "migrated.h"

namespace trainargs {
namespace {

TEST_CASE("each checkpoint gives its pinned output") {
  for (const std::string& name : checkpoint_names()) {
    CAPTURE(name);
    const Sandbox sandbox;
    const std::string command = concat("migrate -o - '", checkpoint_path(name), "'");
    const std::string pinned = project_path(concat("testdata/checkpoints/", name, "/expected"));
    CHECK(sandbox.run(command).out == file_bytes(pinned + ".json"));
    CHECK(sandbox.run(command + " --to 5.17").out == file_bytes(pinned + "-5.17.json"));
  }
}

TEST_CASE("the release that wrote a checkpoint is among the candidates") {
  for (const std::string& name : checkpoint_names()) {
    CAPTURE(name);
    const Value candidates = *migrated_checkpoint(name).report.find_path("source.candidates");
    CHECK(contains(json_line(candidates), json_line(last_part(name, '-'))));
  }
}

TEST_CASE("releases with the same fields are told apart by the classes in the pickle") {
  CHECK(*migrated_checkpoint("hung-attribute-4.46").report.find("target") == "4.46");
  CHECK(*migrated_checkpoint("llama-fsdp-4.49").report.find_path("source.candidates") ==
        json(R"(["4.47", "4.48", "4.49"])"));
}

TEST_CASE("a short fine-tune comes out as its author wrote it") {
  const Migrated run = migrated_checkpoint("bert-4.36");
  CHECK(run.output == json(R"({
    "output_dir": "out", "evaluation_strategy": "epoch", "per_device_train_batch_size": 16,
    "per_device_eval_batch_size": 16, "learning_rate": 2e-5, "weight_decay": 0.01,
    "warmup_ratio": 0.1, "save_strategy": "epoch",
    "load_best_model_at_end": true, "report_to": []})"));
  CHECK(run.action("do_eval") == "derived");
  CHECK(run.action("seed") == "default");
  CHECK(run.action("distributed_state") == "runtime");
  CHECK(contains(run.finding("note rejected-by-latest"), "--to latest"));
}

TEST_CASE("a private subclass keeps its own fields, and the report names it") {
  const Migrated run = migrated_checkpoint("private-subclass-4.41");
  CHECK(run["learning_rate"] == 3e-6);
  CHECK(run["beta"] == 0.2);
  CHECK(run["logging_steps"] == 500);
  CHECK(*run.report.find("class") == "my_project.arguments.DistillationArguments");
}

TEST_CASE("a base default that TRL overrides is kept") {
  const Migrated run = migrated_text(
      edited_checkpoint("trl-sft-4.46", R"({"learning_rate": 5e-5, "dataset_text_field": "text"})",
                        "trl.trainer.sft_config.SFTConfig"),
      "", "training_args.bin");
  CHECK(run["learning_rate"] == 5e-5);
  CHECK(run["packing"] == true);
  CHECK(run.action("eval_packing") == "default");
}

TEST_CASE("a nested object becomes a mapping") {
  const Migrated run = migrated_checkpoint("trl-quantized-4.46");
  CHECK(run["model_init_kwargs.quantization_config.llm_int8_threshold"] == 6.0);
  CHECK(run["model_init_kwargs.torch_dtype"] == "bfloat16");
}

TEST_CASE("a token is in no output, whatever the flags") {
  for (const std::string_view flags : {"", "--full", "--keep hub_token", "--to latest -v"}) {
    CAPTURE(flags);
    const Migrated run = migrated_checkpoint("token-4.36", flags);
    CHECK(run.exit_code == 0);
    CHECK(!contains(run.printed, "NotARealToken"));
    CHECK(run.action("hub_token") == "secret");
    CHECK(contains(run.finding("warning secret-in-file"), "revoke"));
  }
}

TEST_CASE("an empty token is not written") {
  CHECK(migrated_edit("bert-4.36", R"({"hub_token": ""})").output ==
        migrated_checkpoint("bert-4.36").output);
}

TEST_CASE("a dump's placeholders and machine state go without alarm") {
  Value dump = migrated_checkpoint("bert-4.36", "--full").output;
  set_member(*dump.mapping(), "hub_token", "<HUB_TOKEN>");
  set_member(*dump.mapping(), "_n_gpu", 4);
  const Migrated run = migrated_text(json_document(dump));
  CHECK(run.output == migrated_checkpoint("bert-4.36").output);
  CHECK(run.action("_n_gpu") == "runtime");
  CHECK(!contains(run.printed, R"("severity": "warning")"));
}

TEST_CASE("a Windows path keeps its backslashes") {
  CHECK(migrated_text(R"({"output_dir": "o", "logging_dir": "out\\logs"})",
                      "--to 4.41")["logging_dir"] == R"(out\logs)");
}

TEST_CASE("an attribute that a script attached is no argument, and has its value in the report") {
  const Migrated run = migrated_checkpoint("hung-attribute-4.46");
  CHECK(run["max_seq_length"] == "absent");
  CHECK(contains(run.finding("warning unsupported-value"), "512"));
}

TEST_CASE("a log level stored as a number gets its name back") {
  CHECK(migrated_checkpoint("gpt2-4.20")["log_level"] == "info");
}

TEST_CASE("the report gives the effective batch size of four GPUs") {
  CHECK(*migrated_checkpoint("llama-fsdp-4.49").report.find_path("machine.effective_batch_size") ==
        2 * 8 * 4);
}

TEST_CASE("a DeepSpeed config is inlined, less what was filled in for the machine") {
  for (const std::string_view name : {"deepspeed-4.20", "deepspeed-4.51"}) {
    CAPTURE(name);
    const Migrated run = migrated_checkpoint(name);
    CHECK(run["deepspeed.zero_optimization.stage"] == 3);
    CHECK(run["deepspeed.train_batch_size"] == "auto");
    CHECK(run["deepspeed.steps_per_print"] == "absent");
    CHECK(run.action("deepspeed.train_batch_size") == "converted");
  }
}

TEST_CASE("DeepSpeed follows the batch size once per_gpu_train_batch_size is folded into it") {
  constexpr std::string_view kEdit = R"({"per_gpu_train_batch_size": 3})";
  CHECK(migrated_edit("deepspeed-4.51", kEdit)["per_gpu_train_batch_size"] == 3);
  const Migrated run = migrated_edit("deepspeed-4.51", kEdit, "--to 5.17");
  CHECK(run["per_device_train_batch_size"] == 3);
  CHECK(run["deepspeed.train_micro_batch_size_per_gpu"] == "auto");
  CHECK(contains(run.finding("warning replaced-value"), "DeepSpeed"));
}

}  // namespace
}  // namespace trainargs
