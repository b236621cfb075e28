// The rules for single keys and values.
#include "../support/checking.h"

namespace trainargs {

TEST_CASE("types") {
  expect_of_arguments({
      {"4.49", "seed: 1, bf16: true, learning_rate: 1, run_name: 7", ""},
      {"4.49", "seed: many", "error wrong-type seed"},
      {"4.49", "debug: false", "error wrong-type debug"},  // train() looks into it
      {"4.4", "debug: false", ""},
      {"4.49", "seed: '1'", "error wrong-type seed"},
      {"4.49", "label_names: labels", "error wrong-type label_names"},
      {"4.49", "bf16: 'true'", "warning wrong-type bf16"},
      {"4.49", "bf16: ''", "warning wrong-type bf16"},
      {"4.49", "bf16: 'false'", "error string-read-as-true bf16"},
      {"4.56", "include_num_input_tokens_seen: non_padding",
       "warning wrong-type include_num_input_tokens_seen"},
      {"4.56", "bf16: some", "error wrong-type bf16"},
      {"4.49", "seed: '${SEED}'", ""},
      {"4.49", "deepspeed: 'false'", "error wrong-type deepspeed"},
      {"4.49", "deepspeed: false", ""},
  });
}

TEST_CASE("a float for an integer is an error only where it fails or is misread") {
  expect_of_arguments({
      {"4.49", "max_steps: 100.0", "error wrong-type max_steps"},
      {"4.49", "save_total_limit: 2.0", "error wrong-type save_total_limit"},
      {"4.49", "warmup_steps: 10.0", "error wrong-type warmup_steps"},
      {"4.36", "warmup_steps: 10.0", "warning wrong-type warmup_steps"},
      {"5.17", "warmup_steps: 0.1", ""},
      {"4.28", "save_steps: 0.1", "error wrong-type save_steps"},
      {"4.28", "save_steps: 0.1, save_strategy: epoch", "warning wrong-type save_steps"},
      {"4.28", "eval_steps: 0.1, evaluation_strategy: 'no'", "warning wrong-type eval_steps"},
      {"4.28", "eval_steps: 0.1, evaluation_strategy: steps", "error wrong-type eval_steps"},
  });
}

TEST_CASE("null is an error where the library crashes on it") {
  expect_of_arguments({
      {"4.51", "tp_size: null", "error wrong-type tp_size"},
      {"4.49", "log_level: null", "error wrong-type log_level"},
      {"4.49", "save_total_limit: null, bf16: null", ""},
      {"4.49", "half_precision_backend: null", "warning wrong-type half_precision_backend"},
  });
}

TEST_CASE("each release has its own ways to say that sharding is off") {
  expect_of_arguments({
      {"4.49", "fsdp: ''", ""},
      {"4.49", "fsdp: false", ""},
      {"4.49", "fsdp: null", "error wrong-type fsdp"},
      {"4.49", "fsdp: 0", "error wrong-type fsdp"},
      {"4.57", "fsdp: null", ""},
      {"4.57", "fsdp: false", "error wrong-type fsdp"},
      {"5.3", "fsdp: false", ""},
      {"5.17", "fsdp: false", ""},
      {"4.33", "sharded_ddp: 0", "error wrong-type sharded_ddp"},
  });
}

TEST_CASE("ranges and choices") {
  expect_of_arguments({
      {"4.49", "warmup_ratio: 1.5", "error out-of-range warmup_ratio"},
      {"4.49", "per_device_train_batch_size: 0", "error out-of-range per_device_train_batch_size"},
      {"4.49", "lr_scheduler_type: cosin", "error invalid-choice lr_scheduler_type"},
      {"4.49", "optim: adamw_hf", ""},
      {"4.50", "optim: adamw_hf", "error invalid-choice optim"},
      {"4.49", "report_to: [wandb, all]", "error invalid-choice report_to"},
  });
}

TEST_CASE("JSON in a string is judged like a mapping") {
  expect_of_arguments({
      {"4.49", "accelerator_config: {split: true}", "error unknown-key accelerator_config.split"},
      {"4.49", R"(accelerator_config: '{"split": true}')",
       "error unknown-key accelerator_config.split"},
      {"4.49", R"(accelerator_config: '{"split_batches": true}')", ""},
      {"4.49", "accelerator_config: '{split}'", "error syntax-error accelerator_config"},
  });
}

TEST_CASE("keys by release") {
  expect_of_arguments({
      {"4.40", "evaluation_strategy: epoch", ""},
      {"4.41", "evaluation_strategy: epoch", "warning deprecated-key evaluation_strategy"},
      {"4.51", "evaluation_strategy: epoch", "error removed-key evaluation_strategy"},
      {"4.40", "eval_strategy: epoch", "error too-new-key eval_strategy"},
      {"5.3", "logging_dir: logs", "warning ignored-key logging_dir"},
  });
  expect_in_file("training_args.json",
                 {
                     {"4.48", R"({"seed": 1})", "warning missing-output-dir output_dir"},
                     {"4.49", R"({"seed": 1})", ""},
                 });
}

TEST_CASE("without a target, only what no release runs is an error") {
  expect_of_arguments({
      {"", "evaluation_strategy: epoch, save_strategy: epoch, load_best_model_at_end: true",
       "warning removed-key evaluation_strategy"},
      {"", "optim: adamw_hf", "warning invalid-choice optim"},
      {"", "optim: adamw_hff", "error invalid-choice optim"},
      {"", "evaluation_strategy: epoch, train_sampling_strategy: random",
       "error removed-key evaluation_strategy"},
  });
}

TEST_CASE("without a target, the wrong value of an old name is the error") {
  expect_of_arguments({
      {"", "evaluation_strategy: epochs",
       "warning removed-key evaluation_strategy; error invalid-choice evaluation_strategy"},
  });
  expect_of_flags({
      {"", "--overwrite_output_dir fi",
       "warning removed-key overwrite_output_dir; error invalid-flag overwrite_output_dir"},
  });
}

TEST_CASE("a slip is an error, and a recipe's own keys pass") {
  expect_of_arguments({
      {"4.49", "learning_rte: 0.1", "error unknown-key learning_rte"},
      {"4.49", "flavour: mint", "warning unknown-key flavour"},
      {"4.49", "(): transformers.TrainingArguments", ""},
      {"4.49", "model_name_or_path: m, lora_r: 8, flavour: mint", ""},
  });
  CHECK(contains(report_of("training_args.yaml", "learning_rte: 0.1"), "`learning_rate`?"));
}

TEST_CASE("the traps of YAML") {
  expect_of_arguments({
      {"", "learning_rate: 7e-6", "warning yaml-exponent learning_rate"},
      {"", "save_strategy: no", "error yaml-boolean save_strategy"},
      {"", "seed: 1, seed: 2", "warning duplicate-key seed"},
  });
  CHECK(findings_of("a.yaml", "base_model: m\nlearning_rate: 7e-6\n").empty());
}

TEST_CASE("misspelt keys are reported up to a limit") {
  std::string text = "output_dir: o\n";
  for (int i = 0; i < 150; ++i) {
    text += concat("per_device_train_batch_size", std::string(1, static_cast<char>('a' + i / 10)),
                   std::to_string(i % 10), ": 1\n");
  }
  CHECK(contains(report_of("training_args.yaml", text), " 100 errors"));
}

TEST_CASE("a token is reported and never shown") {
  const std::string token = concat("hf_", std::string(34, 'q'));
  const std::string report = report_of("training_args.yaml", concat("hub_token: ", token, "\n"));
  CHECK(contains(report, "warning[secret-in-file]"));
  CHECK_FALSE(contains(report, token));
}

TEST_CASE("a byte order mark, which json.load refuses") {
  CHECK(findings_of("training_args.json", "\xEF\xBB\xBF{\"seed\": 1}") == "warning file-encoding");
}

}  // namespace trainargs
